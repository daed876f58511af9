package discover

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
)

// The plugins through which DSH runs tool servers.
const (
	// MCPClient runs one server.
	MCPClient = "@deepseek-ai/dsh-mcp-client"
	// MCPManager, in later releases, runs those that were added in DSH's settings.
	MCPManager = "@deepseek-ai/dsh-mcp-manager"
)

// Plugin is one row of a profile, as DSH will load it.
type Plugin struct {
	ID    string
	Layer *Layer
	Place patch.Place
	// Grouped rows lie inside another row, which Place locates.
	Grouped bool
	// Written is the row as its layer inserts it. Value has the overrides applied.
	Written, Value patch.Map
	Overrides      []Override

	// profileDir is where DSH starts to look for the plugin.
	profileDir string
}

// Override is an entry that changes a row inserted before it.
type Override struct {
	Layer *Layer
	Value patch.Map
}

// OverriddenBy reports whether DSH would apply a top-level entry to the row.
func (r *Plugin) OverriddenBy(entry any) bool {
	name := patch.Lookup[string](entry, "name")
	hasItsID := r.ID != "" && patch.Lookup[string](entry, "id") == r.ID
	return hasItsID && !Truthy(patch.Lookup[any](entry, "insert")) && (name == "" || name == r.Module())
}

// Module names the package or the file that the row loads.
func (r *Plugin) Module() string { return patch.Lookup[string](r.Value, "name") }

// Config gives a text in the row's config. It is "" when there is none, or an expression gives it.
func (r *Plugin) Config(keys ...string) string {
	return patch.Lookup[string](r.Value["config"], keys...)
}

// Args lists the server's arguments, with "" in the place of an expression.
func (r *Plugin) Args() (args []string) {
	for _, arg := range patch.Lookup[[]any](r.Value, "config", "args") {
		args = append(args, patch.Lookup[string](arg))
	}
	return args
}

// Disabled reports whether the row is switched off for certain.
func (r *Plugin) Disabled() bool { return Truthy(r.Value["disabled"]) }

// Removable reports whether the row stands by itself in a file of the person's.
func (r *Plugin) Removable() bool { return !r.Grouped && !r.Layer.Bundle }

// Works reports whether DSH can start the row's server, as far as the files tell.
func (r *Plugin) Works() bool {
	return !r.Disabled() && r.Mistake() == "" && !ProgramMissing(r.Config("command"))
}

// ProgramMissing is only sure of a full path: DSH's PATH may not be ours.
func ProgramMissing(command string) bool {
	if !filepath.IsAbs(command) {
		return false
	}
	_, err := exec.LookPath(command)
	return err != nil
}

var aociProgram = lazy.Regexp(`(?i)(^|[\\/])aoci([-_.][^\\/]*)?$`)

// ServesAoci reports whether the row runs aoci's server, or a gateway, itself or through a launcher.
func (r *Plugin) ServesAoci() bool {
	args := r.Args()
	if !slices.Contains(args, "mcp") {
		return false
	}
	// A launcher names its program before that program's own arguments.
	ownArgsStart := slices.IndexFunc(args, func(arg string) bool { return arg == "mcp" || strings.HasPrefix(arg, "--repo") })
	return strings.HasPrefix(r.Config("serverName"), "aoci") ||
		aociProgram().MatchString(r.Config("command")) ||
		slices.ContainsFunc(args[:ownArgsStart], aociProgram().MatchString)
}

// Repository is the folder that the row gives aoci, or "" when it cannot be told.
func (r *Plugin) Repository() string {
	repo, args := ".", r.Args()
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "--repo="); ok {
			repo = value
		} else if arg == "--repo" && i+1 < len(args) {
			repo = args[i+1]
		}
	}
	if repo != "" && !filepath.IsAbs(repo) {
		repo = filepath.Join(r.Config("cwd"), repo)
	}
	if !filepath.IsAbs(repo) {
		return ""
	}
	return paths.Resolve(repo)
}
