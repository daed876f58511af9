package monitor

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/link"
	"aocitray/backend/machinetest"
	"aocitray/backend/monitor/watch"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const day = 24 * time.Hour

// life is a monitor with a clock, a person and verdicts that the test controls.
type life struct {
	*Monitor
	t             *testing.T
	now           time.Time
	away, saving  bool
	failure       error
	unsendable    error
	occupied      string
	truth         map[string]state.Status
	checks        []string
	notifications []notify.Notification
}

func newLife(t *testing.T, slugs ...string) *life {
	l := &life{t: t, now: time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC), truth: map[string]state.Status{}}
	l.Monitor = New(store.Open(machinetest.Isolate(t).DataDir), World{
		Check: l.check, Now: func() time.Time { return l.now },
		Present: func() bool { return !l.away }, BatterySaver: func() bool { return l.saving },
		Notify: func(n notify.Notification) error {
			l.notifications = append(l.notifications, n)
			return l.unsendable
		},
		Occupied:  func(p store.Project) bool { return p.Slug == l.occupied },
		NoticeGit: func(context.Context, store.Project) error { return nil },
		HasJob:    func(store.Project) bool { return false },
	})
	for _, slug := range slugs {
		p := store.Project{Slug: slug, Name: slug, Root: gittest.New(t, slug, nil), AttachedAt: l.now, Schedule: store.Nightly()}
		require.NoError(t, l.store.Projects.Update(func(all *store.Projects) { all.Items = append(all.Items, p) }))
		l.finds(slug, state.Status{State: state.Aligned})
	}
	l.checks = nil
	return l
}

func (l *life) check(_ context.Context, p store.Project, why store.Trigger) (state.Status, error) {
	l.checks = append(l.checks, p.Slug+" "+string(why))
	if l.failure != nil {
		return state.Status{}, l.failure
	}
	return state.Status{}, l.store.UpdateStatus(p.Slug, func(stored *state.Status) {
		next := l.truth[p.Slug]
		next.StartedAt, next.CheckedAt, next.Since, next.ScheduledAt = l.now, l.now, l.now, stored.ScheduledAt
		if next.State == stored.State {
			next.Since = stored.Since
		}
		if why == store.TriggerSchedule {
			next.ScheduledAt = l.now
		}
		*stored = next
	})
}

// finds makes a check after edits find this, as will every later one.
func (l *life) finds(slug string, status state.Status) {
	l.truth[slug] = status
	_, err := l.check(l.t.Context(), store.Project{Slug: slug}, store.TriggerEdits)
	require.NoError(l.t, err)
}

// after lets time pass in one leap, as in sleep, and returns the notifications that follow.
func (l *life) after(d time.Duration) []notify.Notification {
	l.now, l.checks, l.notifications = l.now.Add(d), nil, nil
	for steps := 0; l.step(l.t.Context()) == 0; steps++ {
		require.Less(l.t, steps, 100, "it never rests")
	}
	return l.notifications
}

func (l *life) set(change func(*store.MonitorSettings)) {
	require.NoError(l.t, l.store.Settings.Update(func(s *store.Settings) { change(&s.Monitor) }))
}

func drifted(changed, added int) state.Status {
	drift := state.Drift{ChangedTotal: changed, AddedTotal: added}
	for i := range changed {
		drift.Changed = append(drift.Changed, fmt.Sprintf("src/%d.go", i))
	}
	summary := i18n.M("summary.drifted", "count", drift.Total(), "added", added, "changed", changed, "removed", 0)
	return state.Status{State: state.Drifted, Summary: summary, Drift: drift}
}

func TestTenMissedNightsMakeOneCheckEachAndOneSummaryHeldForThePerson(t *testing.T) {
	l := newLife(t, "a", "b", "c")
	l.after(14 * time.Hour)
	assert.Empty(t, l.checks, "it is 02:00")
	l.truth["a"], l.truth["c"], l.away, l.saving = drifted(1, 0), drifted(2, 0), true, true
	assert.Empty(t, l.after(10*day))
	assert.Equal(t, []string{"a schedule", "b schedule", "c schedule"}, l.checks)

	l.away = false
	summary := l.after(time.Minute)
	require.Len(t, summary, 1)
	assert.Equal(t, "2 projects need attention", summary[0].Title)
	assert.Contains(t, summary[0].Body, "c: 2 files differ")
	assert.Empty(t, l.after(time.Minute))
}

func TestASummaryIsRepeatedOnlyWhenItChangesOrWeekly(t *testing.T) {
	l := newLife(t, "a")
	l.truth["a"] = drifted(1, 0)
	first := l.after(day)
	require.Len(t, first, 1)
	assert.Equal(t, notify.Notification{
		Title: "a: Out of date", Body: "1 file differs from the index: 0 added, 1 changed, 0 removed.\nsrc/0.go", Link: link.To("/project/a"),
		Actions: []notify.Button{{Label: "Update the index", Link: link.To("/project/a/update")}},
	}, first[0])
	for range 6 {
		assert.Empty(t, l.after(day))
	}
	assert.Len(t, l.after(day), 1)
	l.truth["a"] = drifted(2, 0)
	assert.Len(t, l.after(day), 1)
}

func TestDriftThatWasMendedWhileThePersonWasAwayIsNotAnnounced(t *testing.T) {
	l := newLife(t, "a")
	l.truth["a"], l.away = drifted(1, 0), true
	l.after(day)
	l.finds("a", state.Status{State: state.Aligned})
	l.away = false
	assert.Empty(t, l.after(time.Minute))
	l.finds("a", drifted(1, 0))
	assert.Empty(t, l.after(time.Hour), "a small drift waits for the night")
}

func TestByDayOnlyMuchDriftIsAnnouncedAndOnlyOnceUntilAligned(t *testing.T) {
	l := newLife(t, "a")
	alarm := func() bool {
		states, _ := l.store.States.Read()
		return states.Of("a").Alarm
	}
	l.finds("a", drifted(9, 9))
	assert.Empty(t, l.after(time.Hour))
	assert.False(t, alarm())
	l.finds("a", state.Status{State: state.Aligned})
	l.finds("a", drifted(10, 0))
	assert.Empty(t, l.after(29*time.Minute))
	assert.Len(t, l.after(time.Minute), 1)
	assert.True(t, alarm())
	l.finds("a", drifted(40, 0))
	assert.Empty(t, l.after(time.Hour))

	l.finds("a", state.Status{State: state.Aligned})
	l.after(time.Minute)
	l.set(func(s *store.MonitorSettings) { s.AddedOrRemoved, s.QuietMinutes = 2, 5 })
	l.finds("a", drifted(0, 2))
	assert.Len(t, l.after(5*time.Minute), 1)
}

func TestSnoozeHoldsMuteSilencesAndPauseStops(t *testing.T) {
	l := newLife(t, "a", "muted", "paused")
	require.NoError(t, l.store.UpdateProject("muted", func(p *store.Project) { p.Muted = true }))
	require.NoError(t, l.store.UpdateProject("paused", func(p *store.Project) { p.Paused = true }))
	l.truth["a"], l.truth["muted"], l.truth["paused"] = drifted(1, 0), drifted(1, 0), drifted(1, 0)
	l.set(func(s *store.MonitorSettings) { s.SnoozedUntil = l.now.Add(day + time.Hour) })
	assert.Empty(t, l.after(day))
	assert.Equal(t, []string{"a schedule", "muted schedule"}, l.checks)
	assert.Equal(t, "a: Out of date", l.after(time.Hour)[0].Title)

	l.set(func(s *store.MonitorSettings) { s.Paused = true })
	assert.Empty(t, l.after(30*day))
	assert.Empty(t, l.checks)
}

func TestNoAlarmForAnUnbuiltIndexOrAnAgentsWrite(t *testing.T) {
	l := newLife(t, "new", "busy")
	l.truth["new"], l.truth["busy"] = state.Status{State: state.NeedsIndex}, state.Status{State: state.Busy}
	assert.Empty(t, l.after(day))
	l.truth["busy"] = drifted(1, 0)
	assert.Len(t, l.after(time.Minute), 1, "the check is repeated, and counts for the night")
	assert.Equal(t, []string{"busy retry"}, l.checks)
}

func TestChecksThatFailForDaysAreAnnounced(t *testing.T) {
	gone := fault.New("folder_missing", "path", "D:")
	for want, arrange := range map[string]func(*life){
		"No check has succeeded for 2 days. The folder D: cannot be found.": func(l *life) {
			l.truth["a"] = state.Status{State: state.Unreachable, Summary: gone.Cause(), Problem: gone}
		},
		"The database main could not be checked for days.": func(l *life) {
			l.truth["a"] = state.Status{State: state.Aligned, DatabaseProblems: map[string]*fault.Error{"main": gone}}
		},
		"The disk is full. Free some space, then try again.": func(l *life) { l.failure = syscall.ENOSPC },
	} {
		l := newLife(t, "a")
		arrange(l)
		assert.Empty(t, l.after(day))
		assert.Empty(t, l.after(day))
		if told := l.after(day); assert.Len(t, told, 1, want) {
			assert.Equal(t, want, told[0].Body)
		}
		assert.Empty(t, l.after(day))
	}
}

func TestUnscheduledChecksWaitForPowerAndForAMergeToEnd(t *testing.T) {
	l := newLife(t, "a")
	l.finds("a", state.Status{State: state.Busy})
	l.saving = true
	l.after(time.Hour)
	assert.Empty(t, l.checks)

	p, err := l.store.Project("a")
	require.NoError(t, err)
	gittest.Write(t, p.Root, ".git/MERGE_HEAD", gittest.Git(t, p.Root, "rev-parse", "HEAD"))
	l.saving = false
	l.after(time.Hour)
	assert.Empty(t, l.checks)
	gittest.Git(t, p.Root, "merge", "--quit")
	l.after(time.Hour)
	assert.Equal(t, []string{"a retry"}, l.checks)
}

func TestEditsAreCheckedAfterQuietAndASlowProjectRestsLonger(t *testing.T) {
	start := time.Now()
	next := func(took, editedAfter time.Duration) time.Duration {
		s := subject{Project: store.Project{AttachedAt: start}, status: state.Status{State: state.Aligned, StartedAt: start, CheckedAt: start.Add(took)}, activity: watch.Activity{Last: start.Add(editedAfter)}}
		if at, _ := s.nextCheck(start); !at.IsZero() {
			return at.Sub(start)
		}
		return 0
	}
	assert.Equal(t, 90*time.Second, next(time.Second, time.Minute))
	assert.Equal(t, 1000*time.Second, next(100*time.Second, time.Minute))
	assert.Equal(t, 8*time.Hour+longestRest, next(8*time.Hour, 8*time.Hour), "the machine slept during the check")
	assert.Zero(t, next(time.Second, -time.Second), "the check has seen that edit")
}

func TestANightThatGaveNoVerdictIsAnnouncedAfterItsRetry(t *testing.T) {
	for _, found := range []state.State{state.Unreachable, state.Busy} {
		l := newLife(t, "a")
		l.truth["a"] = state.Status{State: found}
		assert.Empty(t, l.after(day))
		l.truth["a"] = drifted(1, 0)
		assert.Len(t, l.after(firstRetry), 1, found)
		states, _ := l.store.States.Read()
		assert.True(t, states.Of("a").Alarm, "the icon says what the notification does")
	}
}

func TestDamageIsAnnouncedOnceEvenAfterDriftWas(t *testing.T) {
	l := newLife(t, "a")
	l.truth["a"] = drifted(1, 0)
	require.Len(t, l.after(day), 1)
	for _, want := range []int{1, 0} {
		l.finds("a", state.Status{State: state.Broken})
		assert.Len(t, l.after(time.Hour), want)
		l.finds("a", drifted(1, 0))
		assert.Empty(t, l.after(time.Hour))
	}
}

func TestANotificationIsNotRepeatedWhenItCannotBeRecorded(t *testing.T) {
	l := newLife(t, "a")
	l.after(time.Minute)
	require.NoError(t, os.Chmod(l.announced.Path(), 0o400))
	l.truth["a"] = drifted(1, 0)
	assert.Len(t, l.after(day), 1)
	assert.Empty(t, l.after(clockEvery))
}

func TestANotificationThatFailsIsTriedAgainAfterAWhile(t *testing.T) {
	l := newLife(t, "a")
	l.truth["a"], l.unsendable = drifted(1, 0), os.ErrClosed
	assert.Len(t, l.after(day), 1)
	assert.Empty(t, l.after(clockEvery))
	l.unsendable = nil
	assert.Len(t, l.after(postponeFailed), 1)

	l.Monitor = New(l.store, l.World)
	assert.Empty(t, l.after(postponeFailed), "a restart repeats nothing")
}

func TestAnOccupiedProjectHoldsUpNoOther(t *testing.T) {
	l := newLife(t, "a", "b")
	l.occupied = "a"
	l.after(day)
	assert.Equal(t, []string{"b schedule"}, l.checks)
	l.occupied = ""
	l.after(clockEvery)
	assert.Equal(t, []string{"a schedule"}, l.checks)
}

func TestEachOfGitsMovesIsPassedOnOnce(t *testing.T) {
	l := newLife(t, "a")
	told, noticed := 0, map[string]gitMove{}
	l.NoticeGit = func(context.Context, store.Project) error {
		told++
		return nil
	}
	l.countEdits()
	defer l.watcher.Close()
	require.Eventually(t, func() bool {
		l.noticeGit(t.Context(), noticed)
		return told > 0
	}, time.Minute, 20*time.Millisecond, "the repository's first commit is later than the test's clock")
	l.noticeGit(t.Context(), noticed)
	assert.Equal(t, 1, told)
}

func TestASnoozeAlsoHoldsTheNewsThatChecksCannotBeStored(t *testing.T) {
	l := newLife(t, "a")
	l.failure = syscall.ENOSPC
	l.set(func(s *store.MonitorSettings) { s.SnoozedUntil = l.now.Add(3*day + time.Hour) })
	for range 3 {
		assert.Empty(t, l.after(day))
	}
	assert.Len(t, l.after(time.Hour), 1)
}

func TestAVerdictFromAClockThatWasAheadIsCheckedAgainOnce(t *testing.T) {
	l := newLife(t, "a")
	l.after(8 * time.Hour)
	l.finds("a", state.Status{State: state.Aligned})
	l.after(-7 * time.Hour)
	assert.Equal(t, []string{"a retry"}, l.checks, "or no edit would count for seven hours")
	l.after(time.Minute)
	assert.Empty(t, l.checks)
}
