package author_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

func TestAFirstBuildSendsEachFileOnceAndCostsWhatItWasQuoted(t *testing.T) {
	r := unindexed(t, manyFiles(60))
	m := r.use(placeholders)

	plan := r.plan()
	require.Empty(t, m.sent(), "planning spends nothing")
	result, err := r.runner.Run(t.Context(), r.project, plan.Consent)

	require.NoError(t, err)
	assert.EqualValues(t, "aligned", result.State)
	assert.Equal(t, plan.Files, m.paths())
	assert.Equal(t, plan.Cost.Entries, result.Written)
	assert.EqualValues(t, plan.Cost.Bytes, len(m.text()))
	assert.Len(t, m.sent(), plan.Cost.Requests)
	assert.Len(t, dshtest.FilesIn(m.sent()[0].User), 1, "the first request is a small one")
	for _, request := range m.sent() {
		assert.Equal(t, m.sent()[0].System, request.System)
	}
	assert.Contains(t, m.sent()[0].System, gittest.Read(t, r.project.Root, "aoci.meta.txt"))
	assert.Len(t, r.runs(store.RunJob), 1)
	assert.Empty(t, r.runs(store.RunUpdate), "a job's entries are not listed again as a conversation's")
	assert.Empty(t, r.runner.Running())
	assert.True(t, r.plan().Done)
}

func TestAnUpdateIsOneRequestOfDiffsUntilAWholeReadingIsDue(t *testing.T) {
	body := numberedLines(300, "big")
	r := unindexed(t, map[string]string{"big.go": body, "other.go": "package other\n", "gone.go": "package gone\n"})
	r.use(placeholders)
	r.mustRun()
	require.NoError(t, os.Remove(filepath.Join(r.project.Root, "gone.go")))

	var asDiff []bool
	for edit := range 6 {
		oldEntry := r.entries()["big.go"]
		body += fmt.Sprintf("// edit %d\n", edit)
		r.write("big.go", body)
		gittest.Commit(t, r.project.Root, "Edit")
		m := r.use(placeholders)
		r.mustRun()
		require.Len(t, m.sent(), 1)
		message := m.sent()[0].User
		assert.Contains(t, message, oldEntry)
		assert.Contains(t, message, fmt.Sprintf("%d lines", 301+edit))
		asDiff = append(asDiff, strings.Contains(message, fmt.Sprintf("+// edit %d", edit)) && !strings.Contains(message, "line 7 of"))
	}

	assert.Equal(t, []bool{true, true, true, true, false, true}, asDiff)
	assert.NotContains(t, r.entries(), "gone.go")
}

func TestAFileIsSentWholeWhenGitLacksWhatItsEntryDescribes(t *testing.T) {
	r := indexed(t)
	r.write("src/a.go", numberedLines(200, "never committed"))
	r.use(placeholders)
	r.mustRun()
	r.write("src/a.go", numberedLines(201, "never committed"))
	m := r.use(placeholders)

	r.mustRun()

	assert.Contains(t, m.text(), "line 7 of never committed")
}

func TestRemovalsAloneAreFreeAndNeedNoDSH(t *testing.T) {
	r := indexed(t)
	require.NoError(t, os.Remove(filepath.Join(r.project.Root, "src", "b.go")))
	r.runner.StartModel = func(context.Context) (author.Model, model.Account, error) {
		return nil, model.Account{}, fault.New("job_no_dsh")
	}

	plan := r.plan()

	assert.Equal(t, author.Cost{Removed: 1}, plan.Cost)
	assert.True(t, plan.CanStart)
	assert.Equal(t, 1, r.mustRun().Removed)
}

func TestTheModelSeesNothingButTheFilesThatTheIndexCovers(t *testing.T) {
	program := aocitest.Program(t)
	root := gittest.New(t, "demo", map[string]string{
		".gitignore":       "local/\n",
		"app/main.ts":      "import './db'\nconst dbPassword: string = \"HUSH-literal\"\n",
		"app/db.ts":        "export const open = 1\n",
		"private/plans.ts": "import '../app/db' // HUSH-left-out\n",
	})
	gittest.Write(t, root, "local/notes.txt", "HUSH-ignored")
	gittest.Write(t, root, "app/.env", "KEY=HUSH-env")
	repo := program.In(root)
	require.NoError(t, repo.Init(t.Context(), "en-US"))
	require.NoError(t, repo.Do(t.Context(), "scope", "rule", "add", "private", "--action", "exclude",
		"--pattern", "private", "--pattern-kind", "directory", "--reason", "Left out"))
	require.NoError(t, repo.Scan(t.Context()))
	r := newRig(t, program, root)
	m := r.use(placeholders)

	r.mustRun()

	assert.Contains(t, m.text(), `FILE 5 "app/main.ts"`)
	assert.Contains(t, m.text(), `"app/db.ts" 1 lines; imported by ["app/main.ts"]`+"\n")
	assert.NotRegexp(t, `HUSH|plans\.ts|notes\.txt`, m.text())
}

func TestATrialChangesNothingAndItsEntriesServeTheBuild(t *testing.T) {
	r := unindexed(t, manyFiles(30))
	m := r.use(placeholders)
	plan, err := r.runner.Plan(t.Context(), r.project, author.Options{Limit: 5})
	require.NoError(t, err)

	trial, err := r.runner.Run(t.Context(), r.project, plan.Consent)

	require.NoError(t, err)
	assert.Equal(t, plan.Files, m.paths())
	require.Len(t, trial.Drafts, 5)
	assert.Empty(t, r.entries())
	rest := r.plan()
	assert.Equal(t, []any{5, trial.Drafts}, []any{rest.Cost.Reused, rest.Drafts})
	assert.Equal(t, 5, r.mustRun().Reused)
	assert.Equal(t, slices.Compact(m.paths()), m.paths(), "no file was sent twice")
	assert.Equal(t, trial.Drafts[0].Entry, r.entries()[trial.Drafts[0].Path])
}

func TestNothingStartsBeyondWhatWasAgreed(t *testing.T) {
	r := indexed(t)
	r.write("src/a.go", "package src // edited\n")
	m := r.use(placeholders)
	agreed := r.plan().Consent
	refusal := func(p store.Project, consent author.Consent) string {
		_, err := r.runner.Run(t.Context(), p, consent)
		return fault.Code(err)
	}
	paused := r.project
	paused.Paused = true

	assert.Equal(t, "job_unconfirmed", refusal(r.project, author.Consent{}))
	assert.Equal(t, "job_paused", refusal(paused, agreed))
	r.useModel(m, "dearer")
	assert.Equal(t, "job_model_changed", refusal(r.project, agreed))
	for name, text := range manyFiles(40) {
		r.write(name, text)
	}
	assert.Equal(t, "job_grew", refusal(r.project, agreed))
	r.write(".git/MERGE_HEAD", r.git("rev-parse", "HEAD"))
	assert.Equal(t, "job_merging", refusal(r.project, agreed))
	assert.Empty(t, m.sent())
}

func TestAFileEditedDuringTheJobGetsAnEntryForItsNewBytes(t *testing.T) {
	r := indexed(t)
	r.write("src/a.go", "package src // first\n")
	r.write("src/b.go", "package src // steady\n")
	var last string
	m := r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		r.write("src/a.go", "package src // second\n")
		last = files[0].Entry()
		return placeholders(ctx, files, say)
	})

	r.mustRun()

	assert.Equal(t, []string{"src/a.go", "src/a.go", "src/b.go"}, m.paths())
	assert.Equal(t, last, r.entries()["src/a.go"])
}

func TestAnEditThatIsUndoneAndMadeAgainIsPaidForOnce(t *testing.T) {
	r := indexed(t)
	m := r.use(placeholders)
	entries := map[string]string{}
	for round, text := range []string{"package one\n", "package two\n", "package one\n", "package two\n", "package one\n"} {
		r.write("src/a.go", text)
		// The rest of the index moves on, so that aoci cannot take the update for a retry.
		r.mustRun()
		r.write("src/b.go", fmt.Sprintf("package round%d\n", round))
		r.mustRun()
		if entries[text] == "" {
			entries[text] = r.entries()["src/a.go"]
		}
		assert.Equal(t, entries[text], r.entries()["src/a.go"])
	}
	assert.Equal(t, 2, count(m.paths(), "src/a.go"))
}
