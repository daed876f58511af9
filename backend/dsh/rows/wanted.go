package rows

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// The ids of the rows that serve all projects.
const (
	SharedID = "mcp-aoci-tray"
	BridgeID = "aoci-bridge"
)

// What the shared row tells the gateway.
const (
	// HomeVariable is our data folder.
	HomeVariable = "AOCI_TRAY_HOME"
	// OriginVariable is the patch file that holds the row. A gateway without it was not started by DSH.
	OriginVariable = "AOCI_TRAY_DSH_PATCH"
	// ProfileVariable is the running profile's name, or its folder as a URL. It is set only while
	// some project is confined to profiles.
	ProfileVariable = "AOCI_TRAY_DSH_PROFILE"
)

// runningProfile is the expression for that. Early releases know only the folder.
const runningProfile = "ctx.get('profileContext')?.name ?? ctx.baseUrl ?? ''"

// DirectID is the id of a project's own row.
func DirectID(slug string) string { return "mcp-aoci-" + slug }

// IDOf is the id of the row that serves a project.
func IDOf(p store.Project) string {
	if p.Entry == store.EntryDirect {
		return DirectID(p.Slug)
	}
	return SharedID
}

// wantedRow is a row that should stand in a patch file.
type wantedRow struct {
	id string
	// profile is "" for the home patch.
	profile  string
	projects []store.Project
}

// wantedRows turns the projects into the rows that each chosen home should have.
func (pic *Picture) wantedRows() (rows []wantedRow) {
	var active, shared []store.Project
	for _, p := range pic.Projects {
		if p.Paused {
			continue
		}
		active = append(active, p)
		if p.Entry == store.EntryDirect {
			rows = append(rows, spread(DirectID(p.Slug), p)...)
		} else {
			shared = append(shared, p)
		}
	}
	rows = append(rows, spread(SharedID, shared...)...)
	if pic.Settings.Bridge {
		rows = append(rows, spread(BridgeID, active...)...)
	}
	return rows
}

// spread puts a row in the home patch if any project wants all profiles, and else in each one wanted.
func spread(id string, served ...store.Project) (rows []wantedRow) {
	byProfile := map[string][]store.Project{}
	for _, p := range served {
		if len(p.Profiles) == 0 {
			return []wantedRow{{id, "", served}}
		}
		for _, profile := range p.Profiles {
			byProfile[profile] = append(byProfile[profile], p)
		}
	}
	for _, profile := range slices.Sorted(maps.Keys(byProfile)) {
		rows = append(rows, wantedRow{id, profile, byProfile[profile]})
	}
	return rows
}

// assign gives each wanted row to a file in each home that we look after.
//
// While the person has chosen no homes, the default one depends on DSH_HOME, which may differ
// between our processes. None may clear another's home, so the rows that other homes have stay wanted.
func (pic *Picture) assign() (problems []*fault.Error) {
	for _, f := range pic.files {
		f.wanted = nil
	}
	homes := pic.Chosen()
	if len(pic.Settings.Homes) == 0 {
		homes = pic.Homes
	}
	for _, want := range pic.wantedRows() {
		offered := false
		for _, home := range homes {
			if want.profile != "" && !slices.Contains(home.Offered(), want.profile) {
				continue
			}
			offered = true
			if home.Chosen && !home.Exists && !home.Default {
				problems = append(problems, fault.New("dsh_home_missing", "path", home.Path))
				continue
			}
			f := pic.file(pic.Layer(home.Path, want.profile))
			if (home.Chosen || f.owns(want.id)) && !f.wants(want.id) {
				f.wanted = append(f.wanted, want)
			}
		}
		if !offered {
			problems = append(problems, fault.New("dsh_profile_unknown", "profile", want.profile))
		}
	}
	return problems
}

func (f *file) owns(id string) bool { return f.owned[id].base != nil }

func (f *file) wants(id string) bool {
	return slices.ContainsFunc(f.wanted, func(want wantedRow) bool { return want.id == id })
}

// Render gives the value of our row with an id, for a layer. Only a direct row uses the project.
func (pic *Picture) Render(id string, p store.Project, l *discover.Layer) patch.Map {
	switch id {
	case SharedID:
		env := patch.Map{HomeVariable: pic.DataDir(), OriginVariable: l.Path}
		if slices.ContainsFunc(pic.Projects, func(p store.Project) bool { return !p.Paused && len(p.Profiles) > 0 }) {
			env[ProfileVariable] = patch.JS(runningProfile)
		}
		return pic.serverRow("tray", patch.Map{"command": pic.Self, "args": []any{"mcp"}, "env": env})
	case BridgeID:
		return patch.Map{
			"id": BridgeID, "name": fileURL(pic.BridgePath()), "config": bridge.Config(pic.DataDir(), pic.Self, pic.Settings.BridgeUntested),
			// DSH does not start when a plugin's file is missing.
			"disabled": patch.JS("!process.getBuiltinModule('fs').existsSync(" + toJSON(pic.BridgePath()) + ")"),
		}
	}
	config := patch.Map{"command": pic.Aoci, "args": []any{"--repo", p.Root, "mcp"}, "cwd": p.Root}
	if pic.GitDir != "" {
		config["env"] = patch.Map{"PATH": patch.JS("process.env.PATH + " + toJSON(string(os.PathListSeparator)+pic.GitDir))}
	}
	return pic.serverRow(p.Slug, config)
}

func (pic *Picture) serverRow(slug string, config patch.Map) patch.Map {
	seconds := pic.Settings.ToolTimeoutSeconds
	if seconds <= 0 {
		seconds = store.DefaultSettings().DSH.ToolTimeoutSeconds
	}
	config["serverName"] = "aoci-" + slug
	config["transport"] = "stdio"
	config["toolCallTimeoutMs"] = float64(seconds) * 1000
	return patch.Map{"id": DirectID(slug), "name": discover.MCPClient, "config": config}
}

// DataDir is our data folder, as the rows name it.
func (s Programs) DataDir() string {
	dir, _ := filepath.Abs(s.Store.Dir)
	return dir
}

// BridgePath is where the bridge's row looks for the plugin.
func (s Programs) BridgePath() string { return filepath.Join(s.DataDir(), store.BridgeFile) }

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
