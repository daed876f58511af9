package dshtest

import (
	"maps"

	"aocitray/backend/aoci/aocitest"
)

// Author plays a model that builds or updates an index with placeholder entries until aoci wants
// no more. project is the slug to pass to the shared server; leave it empty for a direct one.
func Author(server, project string) Script {
	prefix := "mcp__" + server + "__"
	call := func(tool string, args map[string]any) Step {
		all := map[string]any{}
		if project != "" {
			all["project"] = project
		}
		maps.Copy(all, args)
		return Call(prefix+tool, all)
	}
	return func(r Request) Step {
		last := r.LastResult()
		if last.Tool != prefix+"aoci_maintain" {
			return call("aoci_maintain", nil)
		}
		work, err := aocitest.ParseMaintenance(last.Text)
		switch update := work.Update(aocitest.Placeholder); {
		case err != nil:
			return Say("aoci_maintain answered: " + last.Text)
		case update != nil:
			return call("aoci_update_entry", update)
		case len(work.Orphans) > 0:
			return call("aoci_remove_entry", map[string]any{"path": work.Orphans[0]})
		}
		return Say("done")
	}
}
