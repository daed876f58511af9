package autoupdate_test

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/author"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/machinetest"
	"aocitray/backend/project/attach"
	"aocitray/backend/release"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/usage"
)

// rig is a project with an edit, and a standing consent for the model that stands in for DSH's.
type rig struct {
	*engine.Engine
	t       *testing.T
	project store.Project
	account store.Account
	// thinking runs before each answer, which takes output tokens.
	thinking func(context.Context)
	output   int64
	asked    atomic.Int32
}

func newRig(t *testing.T) *rig {
	r := &rig{Engine: engine.New(store.Open(machinetest.Isolate(t).DataDir)), t: t, thinking: func(context.Context) {}, output: 100}
	program := aocitest.Program(t)
	_, err := r.Release.Install(t.Context(), release.Options{Use: program.Path})
	require.NoError(t, err)
	r.account = store.Account{Choice: model.Choice{Provider: "test", Model: "deepseek-flash"}, Name: i18n.M("job.account.saved_key")}
	r.Jobs.StartModel = func(context.Context) (author.Model, model.Account, error) { return r, r.account, nil }
	r.Jobs.ExpectedModel = func() model.Choice { return r.account.Choice }

	r.project = store.Project{Slug: "shop", Name: "shop", Root: aocitest.Indexed(t, program, "shop")}
	r.project.StandingConsent = store.StandingConsent{AutoUpdate: store.AutoNightly, AutoAccount: new(r.account)}
	require.NoError(t, r.Store.Projects.Update(func(all *store.Projects) { all.Items = []store.Project{r.project} }))
	_, err = r.Checks.Check(t.Context(), r.project, store.TriggerPerson)
	require.NoError(t, err)
	r.edit("one")
	return r
}

func (r *rig) Ask(ctx context.Context, request model.Request, heard func(string)) (model.Usage, error) {
	r.asked.Add(1)
	r.thinking(ctx)
	if ctx.Err() != nil {
		return model.Usage{}, ctx.Err()
	}
	heard(dshtest.Answer(dshtest.FilesIn(request.User), dshtest.File.Entry))
	return model.Usage{Input: int64(len(request.System)+len(request.User)) / 4, Output: r.output}, nil
}

func (*rig) Close() {}

func (r *rig) edit(word string) {
	gittest.Write(r.t, r.project.Root, "src/a.go", "package src // "+word+"\n")
}

func (r *rig) update() (store.Run, error) {
	return r.AutoUpdates.Update(r.t.Context(), r.project, time.Now())
}

func (r *rig) plan() author.Plan {
	plan, err := r.Jobs.Plan(r.t.Context(), r.project, author.Options{})
	require.NoError(r.t, err)
	return plan
}

// refuses expects an update to end with that code, with nothing sent and nothing written.
func (r *rig) refuses(code string) {
	r.t.Helper()
	asked, stamp := r.asked.Load(), index.At(r.project.Root).Stamp()
	_, err := r.update()
	assert.Equal(r.t, code, fault.Code(err))
	assert.Equal(r.t, asked, r.asked.Load())
	assert.Equal(r.t, stamp, index.At(r.project.Root).Stamp())
}

func TestAnUpdateCommitsNothingAndCountsAgainstItsMonthsCap(t *testing.T) {
	r := newRig(t)
	head := gittest.Git(t, r.project.Root, "rev-parse", "HEAD")

	job, err := r.update()

	require.NoError(t, err)
	assert.Equal(t, []any{state.Aligned, store.TriggerAuto, 1}, []any{job.State, job.Trigger, job.Written})
	assert.Equal(t, head, gittest.Git(t, r.project.Root, "rev-parse", "HEAD"))
	assert.Empty(t, gittest.Git(t, r.project.Root, "diff", "--cached"))

	r.edit("two")
	r.project.MonthlyTokens = &job.Tokens
	r.refuses("auto_cap_reached")
	nextMonth, err := r.AutoUpdates.Spent(r.project, time.Now().AddDate(0, 0, 32))
	require.NoError(t, err)
	assert.Zero(t, nextMonth)
}

func TestWhatTheConsentDoesNotCoverIsLeftToThePerson(t *testing.T) {
	r := newRig(t)
	agreed, tokens := r.account, r.plan().Cost.Tokens

	r.account.Choice.ReasoningEffort = "max"
	r.refuses("auto_account_changed")
	r.account = store.Account{Choice: agreed.Choice, Name: i18n.M("job.account.signed_in")}
	r.refuses("auto_account_changed")
	r.account, r.project.AutoAccount = agreed, nil
	r.refuses("auto_account_unconfirmed")
	r.project.AutoAccount = &agreed

	r.project.MonthlyTokens = new(5*tokens - 1)
	r.refuses("auto_too_large")
	r.project.MonthlyTokens = nil

	gittest.Write(t, r.project.Root, ".git/MERGE_HEAD", gittest.Git(t, r.project.Root, "rev-parse", "HEAD"))
	r.refuses("job_merging")
	require.NoError(t, os.Remove(index.At(r.project.Root).Path(".git/MERGE_HEAD")))

	earlier := store.NewRun("shop", store.RunJob, store.TriggerAuto)
	earlier.Tokens = store.DefaultMonthlyTokens - tokens + 1
	require.NoError(t, r.Store.AppendRun(earlier))
	r.refuses("auto_cap_reached")
}

func TestAFirstBuildIsNeverMadeUnasked(t *testing.T) {
	r := newRig(t)
	consent := r.plan().Consent.Unasked(store.DefaultMonthlyTokens)
	r.project.Root = gittest.New(t, "new", gittest.Sample())
	repo := aocitest.Program(t).In(r.project.Root)
	require.NoError(t, repo.Init(t.Context(), "en-US"))
	require.NoError(t, repo.Scan(t.Context()))

	r.refuses("job_not_ready")
	_, err := r.Jobs.Run(t.Context(), r.project, consent)

	assert.Equal(t, "job_not_ready", fault.Code(err), "the index went after the plan")
}

func TestAJobThatOverrunsSendsNothingPastTheCap(t *testing.T) {
	r := newRig(t)
	gittest.Write(t, r.project.Root, "src/long.go", strings.Repeat("// a line\n", 100))
	r.thinking = func(context.Context) { r.edit(time.Now().String()) }
	r.output = 5 * r.plan().Cost.Tokens
	require.Less(t, r.output, int64(25_000), "a job that a person confirmed would go on")
	r.project.MonthlyTokens = &r.output

	_, err := r.update()

	assert.Equal(t, "job_over_estimate", fault.Code(err))
	assert.EqualValues(t, 1, r.asked.Load())
}

func TestARunningUpdateGivesWay(t *testing.T) {
	for name, interruption := range map[string]func(*rig) error{
		"to a pause":  func(r *rig) error { return r.PauseMonitor(true) },
		"to an agent": func(r *rig) error { return usage.Of(r.Store, r.project).BeginWriting() },
		"when it is turned off": func(r *rig) error {
			return r.Store.UpdateProject("shop", func(p *store.Project) { p.AutoUpdate = store.AutoOff })
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.thinking = func(ctx context.Context) {
				assert.NoError(t, interruption(r))
				<-ctx.Done()
			}

			job, err := r.update()

			assert.Contains(t, []string{fault.JobStopped, "auto_agent_at_work"}, fault.Code(err))
			assert.Equal(t, []any{state.Drifted, 0}, []any{job.State, job.Written})
		})
	}
}

func TestThePreviewAndTheConfirmationLearnAlike(t *testing.T) {
	r := newRig(t)
	r.output = 1100
	_, err := r.update()
	require.NoError(t, err)

	request := attach.Request{Path: gittest.New(t, "other", map[string]string{"main.go": "package main\n"}), Entry: store.EntryDirect}
	preview, err := r.Preview(t.Context(), request)
	require.NoError(t, err)
	attached, err := r.Projects.Attach(t.Context(), request)
	require.NoError(t, err)
	r.project = attached.Project

	cost := r.plan().Cost
	assert.Equal(t, preview.Cost, cost)
	assert.InDelta(t, cost.Bytes/4+int64(cost.Entries)*r.output, cost.Tokens, 5)
	assert.NotNil(t, cost.Money)
	assert.Positive(t, preview.Reading.Tokens)
}
