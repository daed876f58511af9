package author_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/fault"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

// halfWay starts a job whose model writes three entries and then thinks for ever.
func halfWay(t *testing.T, r *rig) (written []string, ended <-chan error) {
	said := make(chan []dshtest.File, 1)
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		say(dshtest.Answer(files[:3], dshtest.File.Entry) + "\n")
		said <- files[:3]
		<-ctx.Done()
		return ctx.Err()
	})
	consent, result := r.plan().Consent, make(chan error, 1)
	go func() {
		_, err := r.runner.Run(t.Context(), r.project, consent)
		result <- err
	}()
	for _, file := range <-said {
		written = append(written, file.Path)
	}
	require.Eventually(t, func() bool { return r.runner.Running()[r.project.Slug].Done == 3 }, patience, often)
	return written, result
}

func TestNoWayOfEndingAJobLosesAnEntry(t *testing.T) {
	for name, c := range map[string]struct {
		end, undo func(*rig)
		code      string
	}{
		"stop": {
			end: func(r *rig) { require.NoError(t, r.runner.Stop(r.project.Slug)) }, undo: func(*rig) {}, code: "job_stopped",
		},
		"pause": {
			end: func(r *rig) { setPaused(r, true) }, undo: func(r *rig) { setPaused(r, false) }, code: "job_stopped",
		},
		"another branch": {
			end: func(r *rig) { r.git("switch", "-c", "other") }, undo: func(r *rig) { r.git("switch", "-") }, code: "job_branch_changed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := unindexed(t, manyFiles(5))
			written, ended := halfWay(t, r)
			_, err := r.runner.Run(t.Context(), r.project, author.Consent{})
			assert.Equal(t, "job_running", fault.Code(err))

			c.end(r)

			assert.Equal(t, c.code, fault.Code(<-ended))
			assert.Empty(t, r.entries())
			assert.Positive(t, r.runs(store.RunJob)[0].Tokens)
			c.undo(r)
			m := r.use(placeholders)
			assert.Equal(t, 3, r.mustRun().Reused)
			assert.False(t, slices.ContainsFunc(m.paths(), func(path string) bool { return slices.Contains(written, path) }))
		})
	}
}

func setPaused(r *rig, paused bool) {
	require.NoError(r.t, r.engine.Store.UpdateProject(r.project.Slug, func(p *store.Project) { p.Paused = paused }))
}

func TestDiscardingAllDuringAFirstBuildLosesNoEntry(t *testing.T) {
	r := unindexed(t, manyFiles(5))
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		r.git("clean", "-fdx")
		return placeholders(ctx, files, say)
	})
	_, err := r.run()
	require.Error(t, err)
	assert.Empty(t, r.git("status", "--porcelain"), "nothing was written into the cleaned folder")

	require.NoError(t, r.program.In(r.project.Root).Init(t.Context(), "en-US"))
	require.NoError(t, r.program.In(r.project.Root).Scan(t.Context()))
	m := r.use(placeholders)
	r.mustRun()

	assert.Empty(t, m.sent())
}

func TestCancellingLetsTheWriteInFlightFinish(t *testing.T) {
	calls := aocitest.LogCalls(t)
	r := unindexedWith(t, aocitest.StandIn(t), manyFiles(210))
	r.use(placeholders)
	consent := r.plan().Consent
	aocitest.SetFaults(t, r.project.Root, aocitest.Faults{Delay: map[string]time.Duration{"aoci_update_entry": time.Second}})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		assert.Eventually(t, func() bool { return len(calls.Calls("aoci_update_entry")) > 0 }, patience, often)
	}()

	result, err := r.runner.Run(ctx, r.project, consent)

	assert.Equal(t, "job_stopped", fault.Code(err))
	assert.Equal(t, 200, result.Entries)
	assert.Len(t, calls.Calls("aoci_update_entry"), 1)
}

func TestWhatIsMadePrivateDuringAJobIsNeitherSentNorIndexed(t *testing.T) {
	r := unindexed(t, manyFiles(40))
	m := r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		assert.NoError(t, source.SetPrivate(ctx, r.project.Root, []string{"src"}))
		return placeholders(ctx, files, say)
	})

	result, err := r.run()

	assert.Equal(t, "job_made_private", fault.Code(err))
	assert.Len(t, m.sent(), 1, "the first request goes by itself")
	assert.Empty(t, r.entries())
	assert.EqualValues(t, 30, result.OutputTokens, "requests that were never sent cost nothing")
}

func TestRemovalsEndAtOnceOnAnotherBranch(t *testing.T) {
	calls := aocitest.LogCalls(t)
	r := unindexedWith(t, aocitest.StandIn(t), manyFiles(11))
	r.use(placeholders)
	r.mustRun()
	r.git("rm", "--quiet", "-r", "src")
	consent := r.plan().Consent
	aocitest.SetFaults(t, r.project.Root, aocitest.Faults{Delay: map[string]time.Duration{aoci.RemoveTool: 500 * time.Millisecond}})
	ended := make(chan error)
	go func() {
		_, err := r.runner.Run(t.Context(), r.project, consent)
		ended <- err
	}()
	require.Eventually(t, func() bool { return len(calls.Calls(aoci.RemoveTool)) > 0 }, patience, often)

	r.git("switch", "-c", "other")
	begun := len(calls.Calls(aoci.RemoveTool))

	assert.Equal(t, "job_branch_changed", fault.Code(<-ended))
	assert.LessOrEqual(t, len(calls.Calls(aoci.RemoveTool)), begun+1, "one may have been on its way")
}
