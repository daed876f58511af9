package dsh

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/git"
	"aocitray/backend/store"
)

// The ids of the rows that serve all projects.
const (
	SharedRowID = "mcp-aoci-tray"
	BridgeRowID = "aoci-bridge"
)

const (
	mcpClient    = "@deepseek-ai/dsh-mcp-client"
	homeVariable = "AOCI_TRAY_HOME"
)

func directRowID(slug string) string { return "mcp-aoci-" + slug }

// setup is all that our rows depend on besides the projects.
type setup struct {
	store.DSHSettings
	self, aoci, gitDir, dataDir string
}

func (m *Manager) setup(settings store.DSHSettings) setup {
	if settings.ToolTimeoutSeconds <= 0 {
		settings.ToolTimeoutSeconds = store.DefaultSettings().DSH.ToolTimeoutSeconds
	}
	return setup{DSHSettings: settings, self: m.Self, aoci: m.aociPath(), gitDir: git.OffPathDir(), dataDir: absolute(m.store.Dir)}
}

// wantedRow is a row that should stand in a patch file.
type wantedRow struct {
	id string
	// profile is "" for the home patch.
	profile  string
	projects []store.Project
}

func (w wantedRow) serves(slug string) bool {
	return slices.ContainsFunc(w.projects, func(p store.Project) bool { return p.Slug == slug })
}

// wantedRows turns the projects into the rows that each chosen home should have.
func wantedRows(projects []store.Project, withBridge bool) []wantedRow {
	var rows []wantedRow
	place := func(id string, served ...store.Project) {
		if slices.ContainsFunc(served, func(p store.Project) bool { return len(p.Profiles) == 0 }) {
			rows = append(rows, wantedRow{id, "", served})
			return
		}
		byProfile := map[string][]store.Project{}
		for _, p := range served {
			for _, profile := range p.Profiles {
				byProfile[profile] = append(byProfile[profile], p)
			}
		}
		for _, profile := range slices.Sorted(maps.Keys(byProfile)) {
			rows = append(rows, wantedRow{id, profile, byProfile[profile]})
		}
	}
	var active, shared []store.Project
	for _, p := range projects {
		if p.Paused {
			continue
		}
		if active = append(active, p); p.Entry == store.EntryDirect {
			place(directRowID(p.Slug), p)
		} else {
			shared = append(shared, p)
		}
	}
	place(SharedRowID, shared...)
	if withBridge {
		place(BridgeRowID, active...)
	}
	return rows
}

// render gives a wanted row's value in the patch file at path.
func (s setup) render(want wantedRow, path string) patch.Map {
	switch want.id {
	case SharedRowID:
		return s.serverRow("tray", patch.Map{
			"command": s.self, "args": []any{"mcp"},
			"env": patch.Map{homeVariable: s.dataDir, OriginVariable: path},
		})
	case BridgeRowID:
		var config patch.Map
		_ = json.Unmarshal([]byte(toJSON(bridge.Config(s.dataDir, s.BridgeUntested))), &config)
		return patch.Map{
			"id": BridgeRowID, "name": fileURL(s.bridgePath()), "config": config,
			// DSH does not start when a plugin's file is missing.
			"disabled": patch.JS("!process.getBuiltinModule('fs').existsSync(" + toJSON(s.bridgePath()) + ")"),
		}
	}
	p := want.projects[0]
	config := patch.Map{"command": s.aoci, "args": []any{"--repo", p.Root, "mcp"}, "cwd": p.Root}
	if s.gitDir != "" {
		config["env"] = patch.Map{"PATH": patch.JS("process.env.PATH + " + toJSON(string(os.PathListSeparator)+s.gitDir))}
	}
	return s.serverRow(p.Slug, config)
}

func (s setup) serverRow(slug string, config patch.Map) patch.Map {
	config["serverName"], config["transport"] = "aoci-"+slug, "stdio"
	config["toolCallTimeoutMs"] = float64(s.ToolTimeoutSeconds) * 1000
	return patch.Map{"id": directRowID(slug), "name": mcpClient, "config": config}
}

func (s setup) bridgePath() string { return filepath.Join(s.dataDir, "aoci-bridge.mjs") }

func fileURL(path string) string {
	link := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if share, isShare := strings.CutPrefix(link.Path, "//"); isShare {
		link.Host, link.Path, _ = strings.Cut(share, "/")
	}
	return link.String()
}

func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// merge brings a row from base, which we wrote, to want. Whatever differs from base in the row as
// found was put there by hand, and stays.
func merge(base, found, want patch.Map) patch.Map {
	merged := patch.Map{}
	maps.Copy(merged, found)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(want))) {
		foundMap, nested := found[key].(patch.Map)
		wantMap, stillNested := want[key].(patch.Map)
		_, isJS := patch.Expression(foundMap)
		value, stays := want[key]
		switch {
		case reflect.DeepEqual(found[key], base[key]):
		case nested && !isJS && (stillNested || !stays):
			baseMap, _ := base[key].(patch.Map)
			value, stays = merge(baseMap, foundMap, wantMap), true
		default:
			continue
		}
		if merged[key] = value; !stays {
			delete(merged, key)
		}
	}
	return merged
}

// restrict keeps the keys of row that template has.
func restrict(row, template patch.Map) patch.Map {
	kept := patch.Map{}
	for key, model := range template {
		value, present := row[key]
		inner, nested := value.(patch.Map)
		if model, ok := model.(patch.Map); ok && nested {
			value = restrict(inner, model)
		}
		if present {
			kept[key] = value
		}
	}
	return kept
}

// lookup follows keys through nested mappings, and gives the zero value where that fails.
func lookup[T any](value any, keys ...string) T {
	for _, key := range keys {
		mapping, _ := value.(patch.Map)
		value = mapping[key]
	}
	found, _ := value.(T)
	return found
}
