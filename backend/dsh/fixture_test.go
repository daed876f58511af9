package dsh

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

const template = "# Your settings.\n[]\n"

// world is a scratch account with a DSH home that has the profiles web and headless.
type world struct {
	*Manager
	machinetest.Machine
	t    testing.TB
	aoci string
	// The patch files.
	home, web, headless string
}

func newWorld(t testing.TB) *world {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	w := &world{Machine: machinetest.Isolate(t), t: t}
	w.Manager = New(store.Open(w.DataDir), func() string { return w.aoci })
	w.aoci, w.Self = w.program("bin", "aoci"), w.program("tray app", "aoci-tray")
	w.home, w.web, w.headless = discover.PatchPath(w.DSHHome, ""), discover.PatchPath(w.DSHHome, "web"), discover.PatchPath(w.DSHHome, "headless")
	w.write(w.web, template)
	w.write(w.headless, template)
	return w
}

func (w *world) program(dir, name string) string {
	path := filepath.Join(w.Home, dir, self.Exe(name))
	w.write(path, "")
	require.NoError(w.t, os.Chmod(path, 0o755))
	return path
}

func (w *world) write(path, text string) {
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(w.t, os.WriteFile(path, []byte(text), 0o644))
}

func (w *world) read(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(w.t, err)
	return string(data)
}

func (w *world) edit(path, old, replacement string) {
	w.t.Helper()
	require.Contains(w.t, w.read(path), old)
	w.write(path, strings.Replace(w.read(path), old, replacement, 1))
}

func (w *world) project(slug string, entry store.EntryMode, profiles ...string) store.Project {
	root := filepath.Join(w.Home, "code", slug)
	require.NoError(w.t, os.MkdirAll(root, 0o755))
	return store.Project{Slug: slug, Name: slug, Root: root, Entry: entry, Profiles: profiles}
}

func (w *world) setProjects(projects ...store.Project) {
	require.NoError(w.t, w.store.Projects.Update(func(all *store.Projects) { all.Items = projects }))
}

func (w *world) configure(change func(*store.DSHSettings)) {
	require.NoError(w.t, w.store.Settings.Update(func(s *store.Settings) { change(&s.DSH) }))
}

// codes gives the codes of a report's problems.
func (w *world) codes(report Report, err error) (codes []string) {
	w.t.Helper()
	require.NoError(w.t, err)
	for _, problem := range report.Problems {
		codes = append(codes, problem.Code)
	}
	return codes
}

// try makes these the attached projects and syncs.
func (w *world) try(projects ...store.Project) []string {
	w.t.Helper()
	w.setProjects(projects...)
	return w.codes(w.Sync(w.t.Context()))
}

func (w *world) attach(projects ...store.Project) {
	w.t.Helper()
	require.Empty(w.t, w.try(projects...))
}

func (w *world) detachAll() {
	w.t.Helper()
	w.attach()
}

func (w *world) rows(path string) []patch.Row {
	w.t.Helper()
	data, _ := os.ReadFile(path)
	f, err := patch.Parse(data)
	require.NoError(w.t, err, string(data))
	return f.Rows()
}

func (w *world) ids(path string) (ids []string) {
	w.t.Helper()
	for _, row := range w.rows(path) {
		ids = append(ids, patch.Lookup[string](row.Value, "id"))
	}
	return ids
}

func (w *world) config(path string) patch.Map {
	return patch.Lookup[patch.Map](w.rows(path)[0].Value, "config")
}

// tree gives every file and folder below dir, with its content.
func (w *world) tree(dir string) map[string]string {
	all := map[string]string{}
	require.NoError(w.t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		all[path] = "folder"
		if err == nil && !entry.IsDir() {
			all[path] = w.read(path)
		}
		return err
	}))
	return all
}

func (w *world) records() []store.Change {
	changes, err := w.store.Changes.Read()
	require.NoError(w.t, err)
	return changes.Items
}

// connection is the first project's, in one profile.
func (w *world) connection(profile string) diagnose.Connection {
	w.t.Helper()
	projects, err := w.store.Projects.Read()
	require.NoError(w.t, err)
	for _, c := range w.Connections(projects.Items)[projects.Items[0].Slug] {
		if c.Profile == profile {
			return c
		}
	}
	require.FailNow(w.t, "no connection in "+profile)
	return diagnose.Connection{}
}

// handWritten is a row as the guides tell people to write it.
func (w *world) handWritten(root string) string {
	return fmt.Sprintf("- insert:\n    - id: mcp-aoci\n      name: '%s'\n      config:\n        serverName: aoci\n        transport: stdio\n"+
		"        command: '%s'\n        args: ['--repo', '%s', 'mcp']\n", discover.MCPClient, filepath.ToSlash(w.aoci), filepath.ToSlash(root))
}

func (w *world) bundle(profile, text string) string {
	dir := discover.ProfileDir(w.DSHHome, profile)
	w.write(filepath.Join(dir, "package.json"), `{"dsh": {"profile": {"bundles": ["@some/bundle"]}}}`)
	w.write(filepath.Join(dir, "node_modules", "@some", "bundle", "package.json"), `{"dsh": {"bundle": {"patch": "./rows.yml"}}}`)
	path := filepath.Join(dir, "node_modules", "@some", "bundle", "rows.yml")
	w.write(path, text)
	return path
}

func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
