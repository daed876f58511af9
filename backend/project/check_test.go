package project_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/index"
	"aocitray/backend/progress"
	"aocitray/backend/project/history"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

type situation struct {
	arrange func(t *testing.T, b *bench, root string)
	state   state.State
	next    state.Action
	problem string
	drift   string
}

func writing(name, text string) func(*testing.T, *bench, string) {
	return func(t *testing.T, _ *bench, root string) { gittest.Write(t, root, name, text) }
}

func removing(name string) func(*testing.T, *bench, string) {
	return func(t *testing.T, _ *bench, root string) { remove(t, root, name) }
}

func editScope(t *testing.T, b *bench, root string) {
	require.NoError(t, b.aoci.In(root).Exclude(t.Context(), aoci.Rule{ID: "no-docs", Pattern: "docs", Kind: "directory"}, "test"))
}

var situations = map[string]situation{
	"untouched": {func(*testing.T, *bench, string) {}, state.Aligned, "", "", ""},
	"only line ends differ": {func(t *testing.T, _ *bench, root string) {
		for _, name := range []string{"src/a.go", aoci.CodeFile} {
			gittest.Write(t, root, name, strings.ReplaceAll(gittest.Read(t, root, name), "\n", "\r\n"))
		}
	}, state.Aligned, "", "", ""},
	"file edited":  {writing("src/a.go", "package other\n"), state.Drifted, state.ActionUpdateIndex, "", "~src/a.go"},
	"file added":   {writing("src/新.go", "package src\n"), state.Drifted, state.ActionUpdateIndex, "", "+src/新.go"},
	"file deleted": {removing("src/b.go"), state.Drifted, state.ActionRemoveOrphans, "", "-src/b.go"},
	"file renamed": {func(t *testing.T, _ *bench, root string) { gittest.Git(t, root, "mv", "src/b.go", "src/c.go") },
		state.Drifted, state.ActionUpdateIndex, "", "+src/c.go -src/b.go"},
	"test edited":  {writing("src/a_test.go", "package other\n"), state.NeedsReview, state.ActionReviewTests, "", ""},
	"scope edited": {editScope, state.NeedsReview, state.ActionReviewScope, "", ""},
	"set up by a newer aoci": {func(t *testing.T, b *bench, root string) {
		editScope(t, b, root)
		config := strings.Replace(gittest.Read(t, root, aoci.ConfigFile), "{", `{"setting_of_the_future": {"on": true},`, 1)
		gittest.Write(t, root, aoci.ConfigFile, config)
	}, state.Unreachable, state.ActionRepairAoci, "aoci_too_old", ""},
	"write in progress": {func(t *testing.T, _ *bench, root string) { aocitest.BeginWrite(t, root) }, state.Busy, "", "", ""},
	"index edited by hand": {func(t *testing.T, _ *bench, root string) {
		gittest.Write(t, root, aoci.CodeFile, strings.Replace(gittest.Read(t, root, aoci.CodeFile), "F:", "F:Edited ", 1))
	}, state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"baseline saved with a byte order mark": {func(t *testing.T, _ *bench, root string) {
		gittest.Write(t, root, aoci.BaselineFile, "\ufeff"+gittest.Read(t, root, aoci.BaselineFile))
	}, state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"index emptied":       {writing(aoci.CodeFile, ""), state.Broken, state.ActionRestoreIndex, "index_damaged", "*"},
	"volume deleted":      {removing(aoci.CodeFile), state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"baseline conflicted": {writing(aoci.BaselineFile, "<<<<<<< HEAD\n"), state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"baseline deleted":    {removing(aoci.BaselineFile), state.Broken, state.ActionRestoreIndex, "baseline_missing", "*"},
	"config damaged":      {writing(aoci.ConfigFile, "{"), state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"config deleted":      {removing(aoci.ConfigFile), state.Broken, state.ActionRestoreIndex, "config_lost", ""},
	"config made up by aoci": {func(t *testing.T, b *bench, root string) {
		remove(t, root, aoci.ConfigFile)
		_, err := b.aoci.In(root).Check(t.Context())
		require.NoError(t, err)
		if !index.At(root).Has(aoci.ConfigFile) {
			gittest.Write(t, root, aoci.ConfigFile, `{"version": 2, "locale": "en-US"}`)
		}
	}, state.Broken, state.ActionRestoreIndex, "index_damaged", ""},
	"index deleted": {func(t *testing.T, _ *bench, root string) {
		gittest.Git(t, root, "rm", "-q", "-r", aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.StateDir)
	}, state.Broken, state.ActionRestoreIndex, "index_absent", ""},
	"folder gone":       {removing("."), state.Unreachable, state.ActionLocateFolder, "folder_missing", ""},
	"no longer in Git":  {removing(".git"), state.Unreachable, state.ActionLocateFolder, "git_not_repository", ""},
	"another's folder":  {func(t *testing.T, _ *bench, _ string) { t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1") }, state.Unreachable, state.ActionTrustFolder, "git_ownership", ""},
	"aoci will not run": {func(_ *testing.T, b *bench, root string) { b.aoci.Path = filepath.Join(root, "gone") }, state.Unreachable, state.ActionRepairAoci, "aoci_wont_start", ""},
}

func driftLine(drift state.Drift) string {
	var words []string
	for i, files := range [][]string{drift.Added, drift.Changed, drift.Removed} {
		for _, file := range files {
			words = append(words, "+~-"[i:i+1]+file)
		}
	}
	return strings.Join(words, " ")
}

func TestEverySituationHasItsStateAndNextStep(t *testing.T) {
	for shapes, program := range map[string]func(testing.TB) aoci.Program{"known shapes": aocitest.Program, "later shapes": func(t testing.TB) aoci.Program { return aocitest.As(t, aocitest.V02) }} {
		for name, s := range situations {
			t.Run(shapes+"/"+name, func(t *testing.T) {
				b := newBench(t, program)
				p := b.indexed()
				s.arrange(t, b, p.Root)
				before := contents(t, p.Root)
				status := b.checked(p)
				assert.Equal(t, before, contents(t, p.Root), "a check changes nothing")
				assert.Equal(t, s.state, status.State, status.Problem)
				assert.Equal(t, s.next, status.Next)
				if assert.Equal(t, s.problem != "", status.Problem != nil) && s.problem != "" {
					assert.Equal(t, s.problem, status.Problem.Code)
				}
				if s.drift != "*" {
					assert.Equal(t, s.drift, driftLine(status.Drift))
				}
			})
		}
	}
}

func TestACloneWithWindowsLineEndsIsAligned(t *testing.T) {
	b := newBench(t, aocitest.Program)
	files := gittest.Sample()
	files["run.bat"] = "@echo off\n"
	origin := gittest.New(t, "origin", files)
	b.attach(origin)
	aocitest.Fill(t, b.aoci, origin)
	gittest.Commit(t, origin, "Index")
	clone := filepath.Join(filepath.Dir(origin), "clone")
	gittest.Git(t, origin, "clone", "-q", "--config", "core.autocrlf=true", origin, clone)

	assert.Equal(t, "@echo off\r\n", gittest.Read(t, clone, "run.bat"))
	assert.Equal(t, state.Aligned, b.attach(clone).Status.State)
}

func TestAnAnswerWeDoNotUnderstandIsNotHealthy(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	for _, faults := range []aocitest.Faults{{Garble: []string{"check"}}, {Crash: []string{"check"}}} {
		aocitest.SetFaults(t, p.Root, faults)
		assert.Equal(t, "aoci_not_understood", b.checked(p).Problem.Code)
	}
}

func TestACheckThatHangsIsStoppedAndSaysSo(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	aocitest.SetFaults(t, p.Root, aocitest.Faults{Hold: []string{"check"}})
	b.Timeout = 500 * time.Millisecond
	assert.Equal(t, "check_timed_out", b.checked(p).Problem.Code)
}

func TestAnInterruptedCheckIsNotRecorded(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, log := b.indexed(), aocitest.LogCalls(t)
	aocitest.SetFaults(t, p.Root, aocitest.Faults{Hold: []string{"check"}})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		assert.Eventually(t, func() bool { return len(log.Calls("check")) == 1 }, time.Minute, 10*time.Millisecond)
	}()
	_, err := b.Check(ctx, p, store.TriggerSchedule)
	require.ErrorIs(t, err, context.Canceled)
	runs, err := b.Runs(p)
	require.NoError(t, err)
	assert.Empty(t, runs)
	states, _ := b.store.States.Read()
	assert.Zero(t, states.Of(p.Slug).ScheduledAt)
}

func TestASecondCallerJoinsTheRunningCheck(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, log := b.indexed(), aocitest.LogCalls(t)
	aocitest.SetFaults(t, p.Root, aocitest.Faults{Delay: map[string]time.Duration{"check": time.Second}})
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { assert.Equal(t, state.Aligned, b.checked(p).State) })
	}
	callers.Wait()
	assert.Len(t, log.Calls("check"), 1)
}

func TestDriftFoundAfterEditsRaisesNoAlarmUntilItIsAskedFor(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	appendTo(t, p.Root, "src/a.go", "// more\n")
	for _, step := range []struct {
		trigger store.Trigger
		alarm   bool
	}{{store.TriggerEdits, false}, {store.TriggerSchedule, true}, {store.TriggerEdits, true}} {
		status, err := b.Check(t.Context(), p, step.trigger)
		require.NoError(t, err)
		assert.Equal(t, step.alarm, status.Alarm, step.trigger)
	}
	aocitest.Fill(t, b.aoci, p.Root)
	assert.False(t, b.checked(p).Alarm)
}

func TestDatabasesAreCheckedFirstAndDoNotHideTheCode(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	b.databases.tables = []string{"public.users"}
	assert.Equal(t, state.ActionReviewDatabase, b.checked(p).Next)
	assert.Equal(t, 1, b.databases.refreshed)

	*b.databases = fakeDatabases{problems: map[string]*fault.Error{"main": fault.New("timed_out")}}
	appendTo(t, p.Root, "src/a.go", "// more\n")
	status, err := b.Check(t.Context(), p, store.TriggerEdits)
	require.NoError(t, err)
	assert.Equal(t, state.Drifted, status.State)
	assert.Contains(t, status.DatabaseProblems, "main")
	assert.Zero(t, b.databases.refreshed, "an edit connects to no database")
	assert.Equal(t, 1, b.databases.joined, "but it lets waiting tables into the index")
}

func TestEvidenceKeepsEveryPathUntilItsRetentionEnds(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	const pathsInStatus, day = 50, 24 * time.Hour
	first := b.checked(p)
	for i := range pathsInStatus + 5 {
		gittest.Write(t, p.Root, filepath.Join("new", strings.Repeat("x", i+1)+".go"), "package x\n")
	}
	gittest.Write(t, p.Root, "README.md", "#\n")
	status := b.checked(p)
	assert.Len(t, status.Drift.Added, pathsInStatus)
	assert.Equal(t, pathsInStatus+5, status.Drift.AddedTotal)
	changes, err := b.Changes(p)
	require.NoError(t, err)
	require.Len(t, changes.Files, pathsInStatus+6)
	assert.Equal(t, history.FileChange{Path: "README.md", Kind: history.Changed, OldSize: new(int64(9)), NewSize: new(int64(2))}, changes.Files[pathsInStatus+5])

	require.NoError(t, b.Prune(time.Now().AddDate(9, 0, 0)))
	_, err = b.Evidence(p, first.RunID)
	require.NoError(t, err, "a clock that is far ahead ages nothing")

	worked := 0
	workAndPrune := func(days int) {
		for ; worked < days; worked++ {
			require.NoError(t, b.store.AppendRun(store.Run{Project: "other", StartedAt: time.Now().Add(time.Duration(worked+1) * day)}))
		}
		require.NoError(t, b.Prune(time.Now().Add(time.Duration(days)*day)))
	}
	workAndPrune(91)
	_, err = b.Evidence(p, first.RunID)
	assert.Equal(t, "evidence_gone", fault.Code(err))
	_, err = b.Evidence(p, status.RunID)
	require.NoError(t, err, "the last check's evidence is always kept")
	runs, _ := b.Runs(p)
	assert.Len(t, runs, 2)
	workAndPrune(401)
	runs, _ = b.Runs(p)
	assert.Empty(t, runs)
}

func TestAHugeOrEndlessFileUnderAocisNamesIsNeverRead(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, log := b.indexed(), aocitest.LogCalls(t)
	baseline := filepath.Join(p.Root, aoci.BaselineFile)
	require.NoError(t, os.Truncate(baseline, 1<<30))
	assert.Equal(t, "file_unfit", b.checked(p).Problem.Code)
	remove(t, p.Root, aoci.BaselineFile)
	require.NoError(t, os.Symlink(os.DevNull, baseline))
	assert.Equal(t, "file_unfit", b.checked(p).Problem.Code)
	assert.Empty(t, log.Calls("check"))
}

func TestACheckAskedForBeforeAMoveOrADetachIsNotStored(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p := b.indexed()
	require.NoError(t, os.Rename(p.Root, p.Root+"2"))
	_, err := b.Locate(t.Context(), p, p.Root+"2")
	require.NoError(t, err)
	b.checked(p)
	states, _ := b.store.States.Read()
	assert.Equal(t, state.Aligned, states.Of(p.Slug).State)

	p = b.listed()[0]
	_, err = b.Detach(t.Context(), p, false)
	require.NoError(t, err)
	b.checked(p)
	states, _ = b.store.States.Read()
	assert.Empty(t, states.Projects)
}

func TestCallersWhoWaitTogetherShareTheNextCheck(t *testing.T) {
	b := newBench(t, aocitest.StandIn)
	p, log := b.indexed(), aocitest.LogCalls(t)
	var asked, callers sync.WaitGroup
	require.NoError(t, b.Hold(t.Context(), p.Root, func() error {
		assert.True(t, b.Occupied(p))
		for range 3 {
			asked.Add(1)
			callers.Go(func() {
				_, err := b.Check(progress.Listen(t.Context(), func(progress.Update) { asked.Done() }), p, store.TriggerAgent)
				assert.NoError(t, err)
			})
		}
		asked.Wait()
		return nil
	}))
	callers.Wait()
	assert.Len(t, log.Calls("check"), 1)
	assert.False(t, b.Occupied(p))
}
