package diagnose

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// Server prepares the command that DSH would run for a project, from the row as it stands on
// disk: ours, or else the hand-written one that serves it.
func (in *Inspector) Server(p store.Project) (*exec.Cmd, error) {
	stacks := in.profilesFor(p)
	for _, s := range stacks {
		if r := in.picture.OurRow(s, rows.IDOf(p)); r != nil {
			return commandOf(r)
		}
	}
	if r := in.picture.WorkingForeign(p.Root, stacks...); r != nil {
		return commandOf(r)
	}
	return nil, fault.New("dsh_row_missing", "project", p.Name)
}

// DSH keeps these variables from the servers that it starts.
var withheld = lazy.Regexp(`(?i)^(DSH_|[^=]*(KEY|PASSWORD|SECRET|TOKEN))`)

func commandOf(r *discover.Plugin) (*exec.Cmd, error) {
	if key := r.Mistake(); key != "" {
		return nil, invalidRow(r, key)
	}
	if r.Config("command") == "" || slices.Contains(r.Args(), "") {
		return nil, fault.New("dsh_row_scripted", "id", r.ID, "path", r.Layer.Path)
	}
	cmd := proc.Command(r.Config("command"), r.Args()...)
	cmd.Dir = r.Config("cwd")
	cmd.Env = slices.DeleteFunc(os.Environ(), withheld().MatchString)
	for name, value := range patch.Lookup[patch.Map](r.Value, "config", "env") {
		// Expressions are left out. Ours name the profile, or add Git's folder to PATH as this process has done.
		if text, ok := value.(string); ok {
			cmd.Env = append(cmd.Env, name+"="+text)
		}
	}
	// A start by us must not pass for use by DSH.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, rows.OriginVariable+"=") })
	return cmd, nil
}
