package notes

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

const cartSource = "package shop\n\n// Total is in cents.\nfunc Total() int {\n\treturn 0\n}\n\nfunc Empty() bool {\n\treturn true\n}\n"

// rig is one person's machine with one project.
type rig struct {
	Book
	t    testing.TB
	root string
}

func newRig(t testing.TB, mode store.NotesMode) *rig {
	files := map[string]string{"src/cart.go": cartSource, "src/付款.go": "package shop\n", "logo.png": "\x89PNG\x00\x01", ".gitignore": "out/\n.env\n"}
	return rigAt(t, gittest.New(t, "shop", files), mode)
}

func rigAt(t testing.TB, root string, mode store.NotesMode) *rig {
	data := store.Open(t.TempDir())
	p := store.Project{Slug: "shop", Root: root, Notes: mode, NoteCommands: true}
	require.NoError(t, data.Projects.Update(func(projects *store.Projects) { projects.Items = []store.Project{p} }))
	return &rig{Book: New(data).Of(p), t: t, root: root}
}

// restarted has nothing in memory.
func (r *rig) restarted() *rig {
	return &rig{Book: New(r.library.store).Of(r.project), t: r.t, root: r.root}
}

func (r *rig) write(content Content) string {
	r.t.Helper()
	if content.Summary == "" {
		content.Summary = "-"
	}
	note, err := r.Publish(r.t.Context(), content, Agent)
	require.NoError(r.t, err)
	return note.ID
}

func (r *rig) judge(id string, holds bool) Consequence {
	r.t.Helper()
	outcome, err := r.Verify(r.t.Context(), id, holds, "ran the tests", Agent)
	require.NoError(r.t, err)
	return outcome
}

func (r *rig) find(query Query) Found {
	r.t.Helper()
	found, err := r.Search(r.t.Context(), query)
	require.NoError(r.t, err)
	return found
}

func (r *rig) titles(query Query) []string {
	r.t.Helper()
	var titles []string
	for _, note := range r.find(query).Notes {
		titles = append(titles, note.Title)
	}
	return titles
}

func (r *rig) get(id string) Note {
	r.t.Helper()
	found := r.find(Query{Words: id})
	require.Len(r.t, found.Notes, 1)
	return found.Notes[0]
}

func (r *rig) status(id string) Trust { return r.get(id).Status }

func (r *rig) privateFiles() []string { return filesIn(r.t, privateFolder(r.library.store, r.root)) }
func (r *rig) teamFiles() []string    { return filesIn(r.t, filepath.Join(r.root, store.TeamNotesFolder)) }

func filesIn(t testing.TB, folder string) []string {
	files, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	return files
}

func contentOf(t testing.TB, files ...string) (all string) {
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		all += string(data)
	}
	return all
}
