package job_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/job"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const (
	tools    = "mcp__aoci-tray__"
	patience = 3 * time.Minute
	often    = 20 * time.Millisecond
)

type args = map[string]any

var generous = job.Consent{Cost: job.Estimate(100, 10_000)}

type rig struct {
	dshtest.Tray
	runner  *job.Runner
	project store.Project
	author  dshtest.Script
}

func newRig(t *testing.T, repository func(dshtest.Tray) string, flags ...string) rig {
	tray := dshtest.NewTray(t)
	dshtest.OnPath(t)
	runner := engine.New(tray.Store).Jobs()
	runner.DSH.Self = tray.Program
	p := tray.Attach(repository(tray), flags...)
	return rig{Tray: tray, runner: runner, project: p, author: dshtest.Author("aoci-tray", p.Slug)}
}

// drifted is an indexed project in which one file has changed.
func drifted(t *testing.T, flags ...string) rig {
	r := newRig(t, func(tray dshtest.Tray) string { return aocitest.Indexed(t, tray.Aoci, "demo") }, flags...)
	gittest.Write(t, r.project.Root, "src/a.go", "package src // edited\n")
	return r
}

// unindexed is a project whose first build takes two batches.
func unindexed(t *testing.T) rig {
	files := map[string]string{}
	for i := range 25 {
		files[fmt.Sprintf("src/f%d.go", i)] = "package src\n"
	}
	return newRig(t, func(dshtest.Tray) string { return gittest.New(t, "我的 it's", files) })
}

func (r rig) jobs(t *testing.T) (jobs []store.Run) {
	runs, err := r.Store.Runs(r.project.Slug)
	require.NoError(t, err)
	for _, run := range runs {
		if run.Kind == store.RunJob {
			jobs = append(jobs, run)
		}
	}
	return jobs
}

func wroteABatch(r dshtest.Request) bool { return r.LastResult().Tool == tools+"aoci_update_entry" }

func TestAFirstBuildGoesOnUntilItIsAligned(t *testing.T) {
	r := unindexed(t)
	gittest.Write(t, r.project.Root, ".env", "NODE_OPTIONS=--no-warnings\n")
	model := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		if wroteABatch(request) {
			return dshtest.Say("I have done enough")
		}
		return r.author(request)
	})

	plan, err := r.runner.Plan(t.Context(), r.project)
	require.NoError(t, err)
	require.Nil(t, plan.Problem)
	assert.Equal(t, []int{plan.Status.Files, 2}, []int{plan.Cost.Entries, plan.Cost.Rounds})
	assert.Equal(t, job.Choice{Provider: "deepseek-official", Model: "deepseek-v4-flash"}, plan.Account.Choice)
	assert.Equal(t, "job.account.environment_key", plan.Account.Name.Key)
	require.Empty(t, append(model.Requests(dshtest.Chat), model.Requests(dshtest.Title)...), "planning spends nothing")

	var done []int64
	run, err := r.runner.Run(progress.Listen(t.Context(), func(u progress.Update) {
		if u.Total == int64(plan.Cost.Entries) {
			done = append(done, u.Done)
		}
	}), r.project, plan.Consent)

	require.NoError(t, err)
	assert.Equal(t, state.Aligned, run.State)
	assert.Equal(t, []int{plan.Cost.Entries, plan.Cost.Entries}, []int{run.Written, run.Entries})
	assert.Subset(t, done, []int64{0, 20, int64(run.Written)})
	assert.Equal(t, model.Last().Session, run.Conversation)
	assert.Positive(t, run.Tokens)
	assert.NotEmpty(t, run.IndexHash)
	assert.Contains(t, model.Last().Text("user"), fmt.Sprintf("20 of %d files", run.Entries))
	require.Len(t, r.jobs(t), 1)
	assert.Empty(t, job.Running(r.Store))
}

func TestTheCommandStartsNothingWithoutYesAndThenUpdatesWithTheSavedKeyAndDesktopsModel(t *testing.T) {
	r := drifted(t, "--entry", "direct")
	require.NoError(t, os.Remove(filepath.Join(r.project.Root, "src", "b.go")))
	model := dshtest.NewModel(t, r.author)
	t.Setenv("DEEPSEEK_API_KEY", "")
	require.NoError(t, os.WriteFile(filepath.Join(r.DSHHome, ".credentials.yaml"), []byte("DEEPSEEK_API_KEY: not-a-key\n"), 0o600))
	gittest.Write(t, r.DSHHome, "profiles/desktop/cordis.patch.yml", "- {id: agent-default-model, config: {provider: deepseek-official, model: deepseek-v4-pro}}")

	asked := r.Run("update-index", r.project.Slug)
	for _, fact := range []string{"src/a.go", "src/b.go", "deepseek-v4-pro", "key saved in DSH", "provider", "--yes"} {
		assert.Contains(t, asked.Stdout+asked.Stderr, fact)
	}
	require.Empty(t, model.Requests(dshtest.Chat))

	result := r.Run("update-index", r.project.Root, "--yes", "--json")
	require.Zero(t, result.Exit, result)
	assert.Regexp(t, `"state": ?"aligned"`, result.Stdout)
	assert.Equal(t, "deepseek-v4-pro", model.Last().Model)
	assert.Contains(t, model.Last().Text("user"), `- "src/a.go"`)
	run := r.jobs(t)[0]
	assert.Equal(t, []int{1, 1}, []int{run.Written, run.Removed})
}

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	r := drifted(t)
	for code, step := range map[string]dshtest.Step{
		"job_no_progress": dshtest.Say("The index is up to date."),
		"job_key_refused": dshtest.Refuse(401),
		"job_no_quota":    dshtest.Refuse(402),
		"job_no_key":      {},
		// Left alone, this model would go on for ever.
		"job_over_estimate": {Tool: "read", Args: args{"file_path": "README.md"}, PromptTokens: 150_000},
	} {
		t.Run(code, func(t *testing.T) {
			model := dshtest.NewModel(t, func(dshtest.Request) dshtest.Step { return step })
			if code == "job_no_key" {
				t.Setenv("DEEPSEEK_API_KEY", "")
			}
			_, err := r.runner.Run(t.Context(), r.project, generous)
			require.Equal(t, code, fault.Code(err), err)
			last := r.jobs(t)[len(r.jobs(t))-1]
			assert.Equal(t, []string{code, string(state.Drifted)}, []string{last.Problem.Code, string(last.State)})
			notices, _ := r.Store.Notices.Read()
			assert.Contains(t, notices.Items[len(notices.Items)-1].Message.Args["why"], i18n.English.Text(last.Problem.Cause()))
			if code == "job_over_estimate" {
				assert.InDelta(t, 1.5*float64(generous.Cost.Tokens), last.Tokens, float64(step.PromptTokens))
			} else {
				assert.LessOrEqual(t, len(model.Requests(dshtest.Chat)), 1)
			}
		})
	}
}

func TestNothingStartsBeyondWhatWasAgreed(t *testing.T) {
	r := drifted(t)
	model := dshtest.NewModel(t, r.author)
	refusal := func(p store.Project, consent job.Consent) string {
		_, err := r.runner.Run(t.Context(), p, consent)
		return fault.Code(err)
	}
	paused := r.project
	paused.Paused = true
	assert.Equal(t, "job_unconfirmed", refusal(r.project, job.Consent{}))
	assert.Equal(t, "job_grew", refusal(r.project, job.Consent{Cost: job.Cost{Tokens: 1000}}))
	assert.Equal(t, "job_paused", refusal(paused, generous))
	gittest.Write(t, r.project.Root, ".git/MERGE_HEAD", gittest.Git(t, r.project.Root, "rev-parse", "HEAD"))
	assert.Equal(t, "job_merging", refusal(r.project, generous))
	assert.Empty(t, model.Requests(dshtest.Chat))
	assert.Empty(t, r.jobs(t))
}

func TestAJobChangesNoSourceAndSeesItsProjectAlone(t *testing.T) {
	r := drifted(t)
	other := r.Attach(aocitest.Indexed(t, r.Aoci, "other"), "--entry", "direct")
	gittest.Write(t, r.DSHHome, "settings.yaml", "permission: {defaultPreset: danger-full-access}\n")
	t.Setenv("DSH_PERMISSION_MODE", "danger-full-access")
	gittest.Write(t, r.project.Root, ".git/info/exclude", "local/\n")
	gittest.Write(t, r.project.Root, "local/notes.txt", "SECRET")
	gittest.Write(t, r.project.Root, ".env", "KEY=SECRET")
	before := gittest.Git(t, r.project.Root, "status", "--porcelain")
	attempts := []dshtest.Step{
		dshtest.Call("read", args{"file_path": "README.md"}),
		dshtest.Call("edit", args{"file_path": "README.md", "old_string": "Sample", "new_string": "Changed"}),
		dshtest.Call("write", args{"file_path": "new.go", "content": "x"}),
		dshtest.Call("bash", args{"command": "echo x > README.md", "description": "Overwrite"}),
		dshtest.Call("read", args{"file_path": filepath.Join(other.Root, "README.md")}),
		dshtest.Call("read", args{"file_path": ".env"}),
		dshtest.Call("read", args{"file_path": "local/notes.txt"}),
		dshtest.Call("grep", args{"pattern": "KEY"}),
		dshtest.Call(tools+"aoci_search", args{"project": other.Slug, "keyword": "Sample"}),
		dshtest.Call("mcp__aoci-other__aoci_search", args{"keyword": "Sample"}),
	}
	model := dshtest.NewModel(t, dshtest.Steps(attempts...))

	_, err := r.runner.Run(t.Context(), r.project, generous)

	assert.Equal(t, "job_no_progress", fault.Code(err))
	assert.Equal(t, before, gittest.Git(t, r.project.Root, "status", "--porcelain"))
	last := model.Last()
	assert.ElementsMatch(t, append(last.ToolsWith(tools), "read", "glob", "todo_write"), last.Tools)
	results := last.Of("tool")
	require.Len(t, results, len(attempts))
	assert.Contains(t, results[0].Text, "# Sample")
	for _, refused := range results[1:] {
		assert.Regexp(t, "^Error", refused.Text, refused.Tool)
	}
}

func TestWithoutItsGuardAJobNeverReachesTheModel(t *testing.T) {
	r := drifted(t)
	model := dshtest.NewModel(t, r.author)
	guard := *job.GuardPlugin
	*job.GuardPlugin = []byte("export function apply() {}")
	defer func() { *job.GuardPlugin = guard }()

	_, err := r.runner.Run(t.Context(), r.project, generous)

	assert.Equal(t, "job_dsh_failed", fault.Code(err))
	assert.Contains(t, fault.From(err).Detail, "did not activate")
	assert.Empty(t, model.Requests(dshtest.Chat))
}

func TestOneJobAcrossProcessesCanBeStoppedAndContinued(t *testing.T) {
	r := unindexed(t)
	thinking, release := make(chan struct{}), make(chan struct{})
	model := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		if wroteABatch(request) {
			close(thinking)
			<-release
		}
		return r.author(request)
	})
	defer close(release)
	ended := make(chan error, 1)
	go func() {
		_, err := r.runner.Run(t.Context(), r.project, generous)
		ended <- err
	}()
	select {
	case <-thinking:
	case err := <-ended:
		t.Fatal("the job ended early:", err)
	}
	require.Eventually(t, func() bool { return job.Running(r.Store)[r.project.Slug].Done == 20 }, patience, often)

	second := r.Run("update-index", r.project.Slug, "--yes", "--json")
	assert.Equal(t, 3, second.Exit)
	assert.Contains(t, second.Stdout, "job_running")
	_, err := r.runner.Run(t.Context(), r.project, generous)
	assert.Equal(t, "job_running", fault.Code(err))

	require.Zero(t, r.Run("update-index", r.project.Slug, "--stop").Exit)
	assert.Equal(t, "job_stopped", fault.Code(<-ended))
	stopped := r.jobs(t)[0]
	assert.Equal(t, []any{state.NeedsIndex, 20, 20}, []any{stopped.State, stopped.Written, stopped.Entries})
	assert.Len(t, model.Requests(dshtest.Chat), 3)

	dshtest.NewModel(t, r.author)
	run, err := r.runner.Run(t.Context(), r.project, generous)
	require.NoError(t, err)
	assert.Equal(t, run.Files-20, run.Written)
}

func TestPausingTheProjectStopsItsJob(t *testing.T) {
	r := drifted(t)
	dshtest.NewModel(t, func(dshtest.Request) dshtest.Step {
		assert.NoError(t, r.Store.Projects.Update(func(all *store.Projects) error {
			all.Items[0].Paused = true
			return nil
		}))
		return dshtest.Step{Tool: "read", Args: args{"file_path": "README.md"}, PromptTokens: 1}
	})
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	_, err := r.runner.Run(ctx, r.project, generous)
	assert.NoError(t, ctx.Err(), "the job went on")
	assert.Equal(t, "job_stopped", fault.Code(err))
}

func TestCancellingLetsTheWriteInFlightFinish(t *testing.T) {
	if aocitest.Real() {
		t.Skip("only the stand-in can be held in mid-write")
	}
	r := unindexed(t)
	calls := aocitest.LogCalls(t)
	dshtest.NewModel(t, r.author)
	// Longer than DSH is given to leave once no write is in flight.
	aocitest.SetFaults(t, r.project.Root, aocitest.Faults{Delay: map[string]time.Duration{"aoci_update_entry": 4 * time.Second}})
	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() {
		defer cancel()
		assert.Eventually(t, func() bool { return len(calls.Calls("aoci_update_entry")) > 0 }, patience, often)
	})

	run, err := r.runner.Run(ctx, r.project, generous)

	watching.Wait()
	assert.Equal(t, "job_stopped", fault.Code(err))
	assert.Equal(t, []any{state.NeedsIndex, 20}, []any{run.State, run.Entries})
	assert.Len(t, calls.Calls("aoci_maintain"), 1)
}

func TestAJobWhoseOwnerDiesSpendsNoMore(t *testing.T) {
	r := drifted(t)
	if runtime.GOOS == "windows" {
		t.Skip("the launcher here is a shell script")
	}
	node, script := dshtest.Need(t)
	left := filepath.Join(t.TempDir(), "left")
	launcher := fmt.Sprintf("#!/bin/sh\nrm -f '%[3]s'\n'%[1]s' '%[2]s' \"$@\"\ntouch '%[3]s'\n", node, script, left)
	require.NoError(t, os.WriteFile(dshtest.OnPath(t), []byte(launcher), 0o755))
	owner := proc.Command(r.Program, "update-index", r.project.Slug, "--yes")
	var asked atomic.Bool
	dead := make(chan struct{})
	model := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		asked.Store(true)
		<-dead
		return r.author(request)
	})
	require.NoError(t, owner.Start())
	assert.Eventually(t, asked.Load, patience, often)
	assert.NoError(t, owner.Process.Kill())
	_ = owner.Wait()
	close(dead)

	require.Eventually(t, func() bool { return paths.Exists(left) }, patience, often)
	assert.Len(t, model.Requests(dshtest.Chat), 1)
	assert.Empty(t, job.Running(r.Store))
}
