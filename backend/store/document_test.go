package store

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/state"
)

func textOf(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func addProject(t *testing.T, s *Store, slug string) {
	require.NoError(t, s.Projects.Update(func(all *Projects) { all.Items = append(all.Items, Project{Slug: slug}) }))
}

func TestADeletedFileComesBackWhetherItIsReadOrWrittenFirst(t *testing.T) {
	s := Open(t.TempDir())
	addProject(t, s, "a")
	assert.Empty(t, notices(t, s), "a file that was never saved is not missed")

	require.NoError(t, os.Remove(s.Projects.Path()))
	_, err := s.Project("a")
	require.NoError(t, err)

	require.NoError(t, os.Remove(s.Projects.Path()))
	addProject(t, s, "b")
	all, _ := s.Projects.Read()
	assert.Len(t, all.Items, 2)
	assert.Equal(t, textOf(t, s.Projects.Path()), textOf(t, s.Projects.copyPath()))

	require.NoError(t, os.Remove(s.Projects.Path()))
	overwrite(t, s.Projects.copyPath(), "")
	all, err = s.Projects.Read()
	require.NoError(t, err)
	assert.Empty(t, all.Items)
	assert.Equal(t, []string{"notice.data_deleted", "notice.data_deleted", "notice.data_gone"}, notices(t, s))
}

func TestANullIsAFieldLeftOut(t *testing.T) {
	for _, projects := range []string{`null`, `{"a": null}`, `{"a": {"state": null, "database_problems": {"main": null}}}`} {
		s := Open(t.TempDir())
		overwrite(t, s.States.Path(), `{"format": 1, "projects": `+projects+`}`)
		require.NoError(t, s.UpdateStatus("a", func(status *state.Status) { status.Entries = 3 }), projects)
		states, err := s.States.Read()
		require.NoError(t, err)
		assert.Equal(t, state.Unchecked, states.Of("a").State)
		assert.Equal(t, 3, states.Of("a").Entries)
		assert.Empty(t, states.Of("a").DatabaseProblems)
	}
}

func TestASaveKeepsWhatANewerReleaseStored(t *testing.T) {
	s := Open(t.TempDir())
	overwrite(t, s.Projects.Path(), `{"format": 1, "new": 9007199254740993, "projects": [
		{"slug": "a", "new": "of a"}, {"slug": "b", "Muted": true, "new": "of b", "schedule": {"hour": 4, "new": [1]}}]}`)
	require.NoError(t, s.Projects.Update(func(all *Projects) {
		all.Items = slices.Delete(all.Items, 0, 1)
		all.Items[0].Muted = false
		all.Items[0].Schedule.Hour = 5
		all.Items = append(all.Items, Project{Slug: "c"})
	}))
	text := textOf(t, s.Projects.Path())
	assert.Contains(t, text, `"new": 9007199254740993`)
	assert.NotContains(t, text, "of a")
	assert.NotContains(t, text, "Muted")
	document, err := parseObject([]byte(text))
	require.NoError(t, err)
	items := document["projects"].([]any)
	assert.Equal(t, "of b", items[0].(object)["new"])
	assert.Len(t, items[0].(object)["schedule"].(object)["new"], 1)
	assert.NotContains(t, items[1], "new")
	b, _ := s.Project("b")
	assert.Equal(t, Project{Slug: "b", Schedule: Schedule{Hour: 5}}, b)

	overwrite(t, s.States.Path(), `{"projects": {"a": {"state": "newer"}, "b": {"state": "broken", "problem": {"code": "x"}}}}`)
	require.NoError(t, s.UpdateStatus("b", func(status *state.Status) { status.Problem = nil }))
	assert.Contains(t, textOf(t, s.States.Path()), `"state": "newer"`)
	assert.NotContains(t, textOf(t, s.States.Path()), `"problem"`, "what we removed stays removed")
}

func TestEachDocumentMigratesFromItsOwnFormat(t *testing.T) {
	type third struct {
		Title string `json:"title"`
		Count int    `json:"count"`
	}
	rename := func(from, to string) migration {
		return func(document object) {
			document[to] = document[from]
			delete(document, from)
		}
	}
	for format, stored := range map[string]string{"1": `{"format": 1, "name": "x"}`, "2": `{"format": 2, "label": "x"}`} {
		s, settings := saved(t)
		doc := NewDoc[third](s, "sample.json", nil)
		doc.migrations = []migration{rename("name", "label"), rename("label", "title")}
		overwrite(t, doc.Path(), stored)
		value, err := doc.Read()
		require.NoError(t, err)
		assert.Equal(t, "x", value.Title)
		assert.Equal(t, stored, textOf(t, doc.Path()), "reading changes nothing")

		require.NoError(t, doc.Update(func(value *third) { value.Count++ }))
		assert.JSONEq(t, `{"format": 3, "title": "x", "count": 1}`, textOf(t, doc.Path()))
		assert.Equal(t, stored, textOf(t, doc.copyPath()+".format-"+format))
		assert.Equal(t, settings, textOf(t, s.Settings.Path()))

		_, err = NewDoc[third](s, "sample.json", nil).Read()
		assert.Equal(t, "data_newer", fault.Code(err), "the earlier release refuses it")
	}
}

func TestPruningKeepsEveryOtherLineAsItWas(t *testing.T) {
	s := Open(t.TempDir())
	const kept = `{"id":"2","project":"a","new":true}` + "\n" + `{"id":"3","pro`
	overwrite(t, s.runsPath(), `{"id":"1","project":"a"}`+"\n"+kept)
	require.NoError(t, s.KeepRuns(func(run Run) bool { return run.ID != "1" }))
	assert.Equal(t, kept, textOf(t, s.runsPath()))
}
