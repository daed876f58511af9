package author_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/machinetest"
	"aocitray/backend/release"
	"aocitray/backend/store"
)

const (
	patience = 3 * time.Minute
	often    = 20 * time.Millisecond
)

// script answers one request. It may block until ctx ends.
type script func(ctx context.Context, files []dshtest.File, say func(string)) error

func placeholders(_ context.Context, files []dshtest.File, say func(string)) error {
	say(dshtest.Answer(files, dshtest.File.Entry))
	return nil
}

// scriptedModel stands where DSH would, for the tests that are about the job and not about DSH.
type scriptedModel struct {
	script script
	// extraTokens is added to each request's usage.
	extraTokens int64

	mu       sync.Mutex
	requests []model.Request
}

func (m *scriptedModel) Ask(ctx context.Context, request model.Request, heard func(string)) (model.Usage, error) {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	if err := m.script(ctx, dshtest.FilesIn(request.User), heard); err != nil {
		return model.Usage{}, err
	}
	return model.Usage{Input: int64(len(request.System)+len(request.User))/4 + m.extraTokens, Output: 30}, nil
}

func (*scriptedModel) Close() {}

func (m *scriptedModel) sent() []model.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// paths lists what was sent, sorted, and as often as it was sent.
func (m *scriptedModel) paths() (paths []string) {
	for _, request := range m.sent() {
		for _, file := range dshtest.FilesIn(request.User) {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (m *scriptedModel) text() (all string) {
	for _, request := range m.sent() {
		all += request.System + request.User
	}
	return all
}

func failure(trouble model.Trouble, code string) error {
	return &model.Failure{Trouble: trouble, Problem: fault.New(code)}
}

// rig is a scratch machine with one project.
type rig struct {
	t       testing.TB
	engine  *engine.Engine
	runner  *author.Runner
	project store.Project
	program aoci.Program
}

func newRig(t testing.TB, program aoci.Program, root string) *rig {
	s := store.Open(machinetest.Isolate(t).DataDir)
	e := engine.New(s)
	_, err := e.Release.Install(t.Context(), release.Options{Use: program.Path})
	require.NoError(t, err)
	p := store.Project{Slug: "demo", Name: "demo", Root: root, Entry: store.EntryShared}
	require.NoError(t, s.Projects.Update(func(all *store.Projects) { all.Items = append(all.Items, p) }))
	return &rig{t: t, engine: e, runner: e.Jobs, project: p, program: program}
}

// unindexed is a project that has been scanned and has no entry.
func unindexed(t testing.TB, files map[string]string) *rig {
	return unindexedWith(t, aocitest.Program(t), files)
}

func unindexedWith(t testing.TB, program aoci.Program, files map[string]string) *rig {
	root := gittest.New(t, "我的 it's", files)
	require.NoError(t, program.In(root).Init(t.Context(), "en-US"))
	require.NoError(t, program.In(root).Scan(t.Context()))
	return newRig(t, program, root)
}

// indexed is an aligned project with gittest.Sample's files.
func indexed(t testing.TB) *rig {
	program := aocitest.Program(t)
	return newRig(t, program, aocitest.Indexed(t, program, "demo"))
}

// manyFiles are large enough to need several packets.
func manyFiles(count int) map[string]string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("src/f%03d.go", i)] = numberedLines(300, fmt.Sprint("file", i))
	}
	return files
}

func numberedLines(count int, word string) (text string) {
	for i := range count {
		text += fmt.Sprintf("// line %d of %s\n", i, word)
	}
	return text
}

func (r *rig) use(answer script) *scriptedModel {
	m := &scriptedModel{script: answer}
	r.useModel(m, "scripted")
	return m
}

func (r *rig) useModel(m *scriptedModel, name string) {
	r.runner.ExpectedModel = func() model.Choice { return model.Choice{Provider: "test", Model: name} }
	r.runner.StartModel = func(context.Context) (author.Model, model.Account, error) {
		return m, model.Account{Choice: model.Choice{Provider: "test", Model: name}}, nil
	}
}

func (r *rig) write(name, text string) { gittest.Write(r.t, r.project.Root, name, text) }

func (r *rig) git(args ...string) string { return gittest.Git(r.t, r.project.Root, args...) }

func (r *rig) plan() author.Plan {
	plan, err := r.runner.Plan(r.t.Context(), r.project, author.Options{})
	require.NoError(r.t, err)
	return plan
}

// run does what a person does: looks at the plan, and agrees to it.
func (r *rig) run() (author.Result, error) {
	return r.runner.Run(r.t.Context(), r.project, r.plan().Consent)
}

func (r *rig) mustRun() author.Result {
	r.t.Helper()
	result, err := r.run()
	require.NoError(r.t, err)
	require.EqualValues(r.t, "aligned", result.State)
	return result
}

func (r *rig) entries() map[string]string {
	list, err := index.At(r.project.Root).Entries()
	require.NoError(r.t, err)
	entries := map[string]string{}
	for _, entry := range list {
		entries[entry.Path] = entry.Text
	}
	return entries
}

func (r *rig) runs(kind store.RunKind) []store.Run {
	runs, err := r.engine.Store.Runs(r.project.Slug)
	require.NoError(r.t, err)
	return slices.DeleteFunc(runs, func(run store.Run) bool { return run.Kind != kind })
}
