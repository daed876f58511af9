package project_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest"
	"aocitray/backend/project/attach"
	"aocitray/backend/project/check"
	"aocitray/backend/project/history"
	"aocitray/backend/project/repair"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// The services are all called Service, so they need other names to be embedded side by side.
type (
	attacher  = attach.Service
	checker   = check.Service
	repairer  = repair.Service
	historian = history.Service
)

// bench is the services on a scratch machine. Its rows are direct, so that no gateway is needed.
type bench struct {
	*attacher
	*checker
	*repairer
	*historian
	store     *store.Store
	gate      *index.Gate
	t         *testing.T
	machine   machinetest.Machine
	aoci      aoci.Program
	databases *fakeDatabases
}

type fakeDatabases struct {
	tables    []string
	problems  map[string]*fault.Error
	refreshed int
	joined    int
}

func (f *fakeDatabases) HasSources(store.Project) bool { return f.tables != nil || f.problems != nil }

func (f *fakeDatabases) Refresh(context.Context, store.Project) error {
	f.refreshed++
	return nil
}

func (f *fakeDatabases) JoinTables(context.Context, store.Project) error {
	f.joined++
	return nil
}

func (f *fakeDatabases) Abandoned(store.Project) bool { return false }

func (f *fakeDatabases) Verdict(store.Project) ([]string, map[string]*fault.Error) {
	return f.tables, f.problems
}

func newBench(t *testing.T, program func(testing.TB) aoci.Program) *bench {
	b := &bench{t: t, aoci: program(t), machine: machinetest.Isolate(t), databases: &fakeDatabases{}}
	b.useDataFolder(b.machine.DataDir)
	return b
}

func (b *bench) useDataFolder(dir string) {
	b.store = store.Open(dir)
	b.gate = index.NewGate(b.store, func(context.Context) (aoci.Program, error) { return b.aoci, nil })
	b.checker = check.New(b.store, b.gate, b.databases)
	b.attacher = attach.New(b.store, b.gate, dsh.New(b.store, func() string { return b.aoci.Path }), b.checker)
	b.repairer = repair.New(b.store, b.gate, b.checker, b.databases)
	b.historian = history.New(b.store)
}

func (b *bench) attach(root string, exclude ...string) attach.Attached {
	b.t.Helper()
	attached, err := b.Attach(b.t.Context(), attach.Request{Path: root, Entry: store.EntryDirect, Choices: scope.Choices{Exclude: exclude}})
	require.NoError(b.t, err)
	require.Empty(b.t, attached.Problems)
	return attached
}

// indexed lists an aligned, committed project, without the cost of attaching it.
func (b *bench) indexed() store.Project {
	return b.list(aocitest.Indexed(b.t, b.aoci, "示例 app"))
}

func (b *bench) list(root string) store.Project {
	p := store.Project{Slug: "app", Name: filepath.Base(root), Root: root, AttachedAt: time.Now(), Entry: store.EntryDirect}
	require.NoError(b.t, b.store.Projects.Update(func(all *store.Projects) { all.Items = append(all.Items, p) }))
	return p
}

func (b *bench) checked(p store.Project) state.Status {
	b.t.Helper()
	status, err := b.Check(b.t.Context(), p, store.TriggerPerson)
	require.NoError(b.t, err)
	return status
}

func (b *bench) listed() []store.Project {
	projects, err := b.store.Projects.Read()
	require.NoError(b.t, err)
	return projects.Items
}

func remove(t *testing.T, root, name string) {
	t.Helper()
	require.NoError(t, os.RemoveAll(filepath.Join(root, name)))
}

func appendTo(t *testing.T, root, name, text string) {
	gittest.Write(t, root, name, gittest.Read(t, root, name)+text)
}

// contents reads a whole folder, but for Git's files and aoci's ledger.
func contents(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && name != ".aoci/ledger.jsonl" {
			files[name] = gittest.Read(t, root, name)
		}
		return nil
	}))
	return files
}
