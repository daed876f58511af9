package monitor

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// untilNight takes a new life from noon to just after the scheduled check.
const untilNight = 15*time.Hour + time.Minute

// autoLife is a life whose projects update by themselves.
type autoLife struct {
	*life
	updated []string
	// refusal ends an update before its job, and jobFailure ends the job.
	refusal, jobFailure error
	agentWrites         bool
}

func newAutoLife(t *testing.T, mode store.AutoMode, slugs ...string) *autoLife {
	l := &autoLife{life: newLife(t, slugs...)}
	l.Update = l.update
	l.AgentAtWork = func(store.Project) bool { return l.agentWrites }
	for _, slug := range slugs {
		l.allow(slug, mode)
	}
	return l
}

func (l *autoLife) allow(slug string, mode store.AutoMode) {
	require.NoError(l.t, l.store.UpdateProject(slug, func(p *store.Project) { p.AutoUpdate, p.AutoSince = mode, l.now }))
}

func (l *autoLife) update(_ context.Context, p store.Project, _ time.Time) (store.Run, error) {
	l.updated = append(l.updated, p.Slug)
	if l.refusal != nil {
		return store.Run{}, l.refusal
	}
	job := store.NewRun(p.Slug, store.RunJob, store.TriggerAuto)
	if l.jobFailure != nil {
		return job, l.jobFailure
	}
	job.Written, job.Tokens = 2, 500
	l.finds(p.Slug, state.Status{State: state.Aligned})
	return job, l.store.AppendRun(job)
}

// after also lets the updates end that fall due.
func (l *autoLife) after(d time.Duration) []notify.Notification {
	l.now, l.updated, l.notifications = l.now.Add(d), nil, nil
	for range 20 {
		l.step(l.t.Context())
		l.updates.Wait()
	}
	return l.notifications
}

func TestANightUpdatesEachProjectOnceAndMakesOneQuietSummary(t *testing.T) {
	l := newAutoLife(t, store.AutoNightly, "a", "b", "unbuilt", "well")
	l.finds("a", drifted(1, 0))
	l.finds("b", drifted(2, 0))
	l.finds("unbuilt", state.Status{State: state.NeedsIndex})
	l.away = true
	l.after(time.Hour)
	assert.Empty(t, l.updated, "it is day")
	assert.Empty(t, l.after(untilNight))
	assert.Equal(t, []string{"a", "b"}, l.updated)

	l.away = false
	told := l.after(4 * time.Hour)
	require.Len(t, told, 1)
	assert.Equal(t, "Spent: 1000 tokens.\na: 2 entries updated\nb: 2 entries updated", told[0].Body)
	assert.True(t, told[0].Silent)

	l.finds("well", drifted(1, 0))
	assert.Empty(t, l.after(time.Hour))
	assert.Empty(t, l.updated, "its night found nothing, and is over")
}

func TestANightFromBeforeTheConsentOrDuringAPauseUpdatesNothing(t *testing.T) {
	l := newAutoLife(t, store.AutoOff, "a")
	l.finds("a", drifted(1, 0))
	l.after(untilNight)
	l.allow("a", store.AutoNightly)
	l.after(time.Hour)
	assert.Empty(t, l.updated)

	l.set(func(s *store.MonitorSettings) { s.Paused = true })
	l.after(day)
	assert.Empty(t, l.updated)
	l.set(func(s *store.MonitorSettings) { s.Paused = false })
	l.after(0)
	assert.Equal(t, []string{"a"}, l.updated)
}

func TestTheQuietModeWaitsForThePersonAndForAnAgent(t *testing.T) {
	l := newAutoLife(t, store.AutoQuiet, "a")
	l.set(func(s *store.MonitorSettings) { s.QuietMinutes = 0 })
	l.finds("a", drifted(50, 0))
	assert.Empty(t, l.after(29*time.Minute), "drift that we will take on is no news")
	assert.Empty(t, l.updated)
	l.agentWrites = true
	l.after(2 * time.Minute)
	assert.Empty(t, l.updated)
	l.agentWrites = false
	assert.Len(t, l.after(time.Minute), 1)
	assert.Equal(t, []string{"a"}, l.updated)

	l.finds("a", drifted(1, 0))
	assert.Empty(t, l.after(time.Hour), "one summary a day")
	assert.Equal(t, []string{"a"}, l.updated)
}

func TestAHoldFallsBackOnTheDriftNotification(t *testing.T) {
	l := newAutoLife(t, store.AutoQuiet, "a")
	l.refusal = fault.New("auto_cap_reached", "cap", 9)
	l.truth["a"] = drifted(1, 0)

	told := l.after(untilNight)

	require.Len(t, told, 1)
	assert.Contains(t, told[0].Body, "cap of 9 tokens")
	assert.Equal(t, "Update the index", told[0].Actions[0].Label)
	assert.Empty(t, l.after(8*time.Hour))
	assert.Empty(t, l.updated, "no retry by day")
	l.refusal = nil
	l.allow("a", store.AutoQuiet)
	l.after(time.Minute)
	assert.Equal(t, []string{"a"}, l.updated, "a new consent lifts the hold")
}

func TestFailingJobsAreTriedOnThreeNightsAndThenLeftToThePerson(t *testing.T) {
	l := newAutoLife(t, store.AutoQuiet, "a")
	l.jobFailure = fault.New("job_no_progress")
	l.truth["a"] = drifted(1, 0)
	l.after(untilNight - 12*time.Hour)
	var tries []int
	for range 10 {
		l.after(12 * time.Hour)
		tries = append(tries, len(l.updated))
	}
	assert.Equal(t, []int{1, 0, 1, 0, 1, 0, 0, 0, 0, 0}, tries)

	l.jobFailure = nil
	l.finds("a", state.Status{State: state.Aligned})
	l.after(time.Minute)
	l.finds("a", drifted(1, 0))
	l.after(time.Hour)
	assert.Equal(t, []string{"a"}, l.updated)
}

func TestAConsentFromAClockThatWasAheadStillCoversEachNight(t *testing.T) {
	for _, mode := range []store.AutoMode{store.AutoNightly, store.AutoQuiet} {
		l := newAutoLife(t, mode, "a")
		require.NoError(t, l.store.UpdateProject("a", func(p *store.Project) { p.AutoSince = l.now.AddDate(1, 0, 0) }))
		for range 3 {
			l.truth["a"] = drifted(1, 0)
			l.after(day)
			assert.Equal(t, []string{"a"}, l.updated, mode)
		}
	}
}
