package author_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func has(files []dshtest.File, path string) bool {
	return slices.ContainsFunc(files, func(file dshtest.File) bool { return file.Path == path })
}

func count(list []string, item string) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other != item }))
}

func TestARefusedEntryGoesBackAloneTwiceAndHoldsUpNoOther(t *testing.T) {
	r := unindexed(t, manyFiles(5))
	m := r.use(func(_ context.Context, files []dshtest.File, say func(string)) error {
		say(dshtest.Answer(files, func(file dshtest.File) string {
			isMended := file.Path == "src/f001.go" && strings.Contains(file.Text, "Reason: ")
			if file.Path == "src/f000.go" || file.Path == "src/f001.go" && !isMended {
				return strings.Replace(file.Entry(), "Sample", strings.Repeat("long ", 60), 1)
			}
			return file.Entry()
		}))
		return nil
	})

	result, err := r.run()

	require.Equal(t, "job_left_over", fault.Code(err))
	assert.Equal(t, []int{3, 2, 1}, []int{count(m.paths(), "src/f000.go"), count(m.paths(), "src/f001.go"), count(m.paths(), "src/f002.go")})
	for _, request := range m.sent()[1:] {
		assert.Len(t, dshtest.FilesIn(request.User), 1)
		assert.Regexp(t, `Reason: ".*160`, request.User)
	}
	assert.Equal(t, result.Files-1, result.Entries)
	require.Len(t, result.Refused, 1)
	left := result.Refused[0]
	assert.Equal(t, []any{"src/f000.go", "job_entry_refused", store.CureLeaveOut}, []any{left.Path, left.Cause.Code, left.Cure})

	again := r.plan()
	assert.False(t, again.CanStart, "continuing cannot help")
	assert.Equal(t, []any{"job_left_over", 0}, []any{again.Problem.Code, again.Cost.Entries})

	r.useModel(&scriptedModel{script: placeholders}, "another")
	r.mustRun()
}

func TestFilesWithoutTextAreNeverPricedOrSent(t *testing.T) {
	files := map[string]string{
		"a.go": "package a\n", "[id].ts": "export {}\n",
		"photo.png": "\x89PNG\x00\x00", "empty.txt": "", "huge.txt": strings.Repeat("many words\n", 100_000),
	}
	t.Run("the aoci that we install passes over them", func(t *testing.T) {
		r := unindexedWith(t, aocitest.StandIn(t), files)
		r.use(placeholders)
		plan := r.plan()
		assert.Equal(t, []string{".gitattributes", "AGENTS.md", "[id].ts", "a.go"}, plan.Files)
		assert.Empty(t, plan.Skipped)
		result := r.mustRun()
		assert.Equal(t, result.Files, result.Entries)
	})
	t.Run("an old aoci is named as the cause", func(t *testing.T) {
		r := unindexedWith(t, aocitest.As(t, aocitest.RC5), files)
		m := r.use(placeholders)
		result, err := r.run()
		assert.Equal(t, "job_left_over", fault.Code(err))
		assert.Equal(t, []string{".gitattributes", "AGENTS.md", "a.go"}, m.paths())
		assert.Equal(t, 3, result.Written)
		require.Len(t, result.Refused, 4)
		for _, left := range result.Refused {
			assert.Equal(t, store.CureUpgradeAoci, left.Cure, left.Path)
		}
		assert.False(t, r.plan().CanStart)
	})
}

func TestAModelThatCannotWorkCostsOnlyItsFirstRequests(t *testing.T) {
	r := unindexed(t, manyFiles(60))
	for _, c := range []struct {
		code     string
		err      error
		requests int
	}{
		{"job_key_refused", failure(model.Lasting, "job_key_refused"), 1},
		{"job_provider_down", failure(model.Passing, "job_provider_down"), 6},
		{"job_provider_down", failure(model.Crowded, "job_provider_down"), 6},
		{"job_dsh_failed", failure(model.Rejected, "job_dsh_failed"), 3},
		{"job_no_progress", nil, 3},
	} {
		m := r.use(func(_ context.Context, _ []dshtest.File, say func(string)) error {
			say("I would rather not.\n")
			return c.err
		})

		result, err := r.run()

		assert.Equal(t, c.code, fault.Code(err))
		assert.Len(t, m.sent(), c.requests, c.code)
		assert.Equal(t, c.code, result.Problem.Code)
		if c.err != nil {
			assert.Zero(t, result.Tokens, "a refused request is not billed")
		}
	}
}

func TestRequestsRunSideBySideUpToTheSettingAndFewerAfterARateLimit(t *testing.T) {
	r := unindexed(t, manyFiles(150))
	require.NoError(t, r.engine.Store.Settings.Update(func(settings *store.Settings) { settings.Jobs.RequestsAtOnce = 8 }))
	const providerAllows = 2
	var inFlight, most, refused, started atomic.Int32
	var wave sync.WaitGroup
	wave.Add(8)
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		now := inFlight.Add(1)
		defer inFlight.Add(-1)
		most.Store(max(most.Load(), now))
		// The second to the ninth request meet, which they can only if they are in flight together.
		if n := started.Add(1); n >= 2 && n <= 9 {
			wave.Done()
			wave.Wait()
		}
		if now > providerAllows {
			refused.Add(1)
			return failure(model.Crowded, "job_provider_down")
		}
		time.Sleep(10 * time.Millisecond)
		return placeholders(ctx, files, say)
	})

	r.mustRun()

	assert.EqualValues(t, 8, most.Load())
	assert.Less(t, refused.Load(), int32(20))
}

func TestWhatWasWrittenGoesIntoTheIndexWhenTheQuotaRunsOut(t *testing.T) {
	r := unindexed(t, manyFiles(60))
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		if has(files, "src/f030.go") {
			return failure(model.Lasting, "job_no_quota")
		}
		return placeholders(ctx, files, say)
	})

	result, err := r.run()

	assert.Equal(t, "job_no_quota", fault.Code(err))
	assert.Greater(t, result.Entries, 30)
	r.use(placeholders)
	assert.Equal(t, result.Files-result.Entries, r.mustRun().Drafted)
}

func TestAJobEndsAtItsCap(t *testing.T) {
	r := unindexed(t, manyFiles(60))
	m := r.use(placeholders)
	m.extraTokens = 1_000_000

	_, err := r.run()

	assert.Equal(t, "job_over_estimate", fault.Code(err))
	assert.Len(t, m.sent(), 1)
}

func TestOneFileThatTheProviderRejectsIsFoundAndNamed(t *testing.T) {
	r := unindexed(t, manyFiles(30))
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		if has(files, "src/f007.go") {
			return failure(model.Rejected, "job_dsh_failed")
		}
		return placeholders(ctx, files, say)
	})

	result, err := r.run()

	require.Equal(t, "job_left_over", fault.Code(err))
	assert.Equal(t, result.Files-1, result.Entries)
	assert.Equal(t, []string{"src/f007.go", "job_provider_refused"}, []string{result.Refused[0].Path, result.Refused[0].Cause.Code})
}

func TestAFileTooLargeForTheModelIsSentInPartAndSaysSo(t *testing.T) {
	r := indexed(t)
	r.write("src/a.go", strings.Repeat("// 很长的一行 and more\n", 30_000)+"// the end\n")
	var accepted string
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		if len(files[0].Text) > 20_000 {
			return failure(model.TooLong, "job_dsh_failed")
		}
		accepted = files[0].Text
		return placeholders(ctx, files, say)
	})

	r.mustRun()

	assert.Contains(t, accepted, "30001 lines; too large to send whole")
	assert.Contains(t, accepted, "// the end")
}

func TestALineThatIsMissingIsAskedForAgain(t *testing.T) {
	r := unindexed(t, manyFiles(5))
	m := r.use(func(_ context.Context, files []dshtest.File, say func(string)) error {
		say("Here you are:\n```text\n" + dshtest.Answer(files[min(1, len(files)-1):], dshtest.File.Entry) + "\n```\nAnything else?")
		return nil
	})

	result := r.mustRun()

	assert.Len(t, m.sent(), 2)
	assert.Len(t, m.paths(), result.Written+1)
}

func TestOneFileThatTheModelDeclinesTakesNoOtherWithIt(t *testing.T) {
	r := unindexed(t, map[string]string{"src/f002.go": "package two\n", "src/f003.go": "package three\n", "src/f004.go": "package four\n"})
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		if has(files, "src/f003.go") {
			say("I would rather not.")
			return nil
		}
		return placeholders(ctx, files, say)
	})

	result, err := r.run()

	require.Equal(t, "job_left_over", fault.Code(err), err)
	require.Len(t, result.Refused, 1)
	assert.Equal(t, []string{"src/f003.go", "job_no_answer"}, []string{result.Refused[0].Path, result.Refused[0].Cause.Code})
	assert.Equal(t, result.Files-1, result.Entries)
}

func TestAProviderThatBeginsToRejectEverythingIsNotBlamedOnTheFiles(t *testing.T) {
	r := unindexed(t, manyFiles(100))
	var asked atomic.Int32
	r.use(func(ctx context.Context, files []dshtest.File, say func(string)) error {
		if asked.Add(1) > 1 {
			return failure(model.Rejected, "job_dsh_failed")
		}
		return placeholders(ctx, files, say)
	})

	result, err := r.run()

	assert.Equal(t, "job_dsh_failed", fault.Code(err))
	assert.Empty(t, result.Refused)
	assert.Less(t, asked.Load(), int32(50))
}

func TestADraftFromAnEarlierJobIsMendedWithItsSource(t *testing.T) {
	r := unindexed(t, map[string]string{"a.go": "package telling\n"})
	r.use(func(_ context.Context, files []dshtest.File, say func(string)) error {
		say(dshtest.Answer(files, func(file dshtest.File) string { return strings.Replace(file.Entry(), "[CG5T]", "[??]", 1) }))
		return nil
	})
	trial, err := r.runner.Plan(t.Context(), r.project, author.Options{Limit: 20})
	require.NoError(t, err)
	_, err = r.runner.Run(t.Context(), r.project, trial.Consent)
	require.NoError(t, err)
	r.write("b.go", "package later\n")
	m := r.use(placeholders)

	r.mustRun()

	assert.Contains(t, m.text(), "package telling")
}

func TestAStopDuringABackOffSendsNothingMore(t *testing.T) {
	r := unindexed(t, manyFiles(2))
	m := r.use(func(context.Context, []dshtest.File, func(string)) error {
		assert.NoError(t, r.runner.Stop(r.project.Slug))
		return &model.Failure{Trouble: model.Crowded, RetryAfter: time.Minute, Problem: fault.New("job_provider_down")}
	})

	result, err := r.run()

	assert.Equal(t, "job_stopped", fault.Code(err))
	assert.Len(t, m.sent(), 1)
	assert.Zero(t, result.Tokens, "one request was refused, and the other never sent")
}

func TestIdenticalFilesOfOneNameAreSentOnce(t *testing.T) {
	r := unindexedWith(t, aocitest.StandIn(t), map[string]string{"a/LICENSE": "Terms\n", "b/LICENSE": "Terms\n"})
	m := r.use(placeholders)
	assert.Equal(t, 1, r.plan().Cost.Reused)

	r.mustRun()

	assert.Equal(t, 1, strings.Count(m.text(), "\nTerms\n"))
	assert.Equal(t, r.entries()["a/LICENSE"], r.entries()["b/LICENSE"])
}

func TestARemovalThatAociRefusesHoldsUpNoOther(t *testing.T) {
	r := unindexedWith(t, aocitest.As(t, aocitest.RC5), map[string]string{"a/x.go": "package a\n", "b/x.go": "package b\n", "z.go": "package z\n"})
	// An old aoci cannot remove a line that stands in two folders.
	aocitest.FillWith(t, r.program, r.project.Root, func(c aocitest.Candidate) string { return c.Entry("The same words", "-") })
	r.git("rm", "--quiet", "a/x.go", "z.go")
	r.use(placeholders)

	result, err := r.run()

	require.Equal(t, "job_left_over", fault.Code(err))
	assert.Equal(t, "a/x.go", result.Refused[0].Path)
	assert.NotContains(t, r.entries(), "z.go")
}
