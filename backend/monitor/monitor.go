// Package monitor decides when projects are checked, and when the person hears of it.
//
// It works in steps. Each step reads the data folder and the clock afresh, so it needs no timer
// for each project, and a machine that slept catches up by itself. A step runs one check that is
// due by the schedule, after edits or after a failure (due.go). When none is due, it
// starts an update that the person has allowed (unasked.go). Last it sends one notification for the
// troubles of all projects (announce.go, compose.go), and one for those updates (summary.go).
//
// Two more loops run beside the steps (notice.go). One stores the edits that the watch package has
// counted, and one passes on each commit, switch or merge. Everything else that the monitor does or
// senses goes through World, so its tests can run weeks in a moment.
package monitor

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/git"
	"aocitray/backend/monitor/watch"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Timers stand still while the machine sleeps, so the wall clock is read at least this often.
const clockEvery = 15 * time.Second

// World is all that the monitor does and senses outside the data folder.
type World struct {
	Check func(context.Context, store.Project, store.Trigger) (state.Status, error)
	// NoticeGit is told that Git has committed, staged, switched or merged. It must be quick.
	NoticeGit func(context.Context, store.Project) error
	// Occupied is true while something else of ours checks or changes the project.
	Occupied func(store.Project) bool
	HasJob   func(store.Project) bool
	// Update updates an index within its standing consent. AgentAtWork is true while an agent does so.
	Update       func(context.Context, store.Project, time.Time) (store.Run, error)
	AgentAtWork  func(store.Project) bool
	Notify       func(notify.Notification) error
	Present      func() bool
	BatterySaver func() bool
	Now          func() time.Time
}

// Monitor runs the automatic checks of one data folder, one at a time.
type Monitor struct {
	World
	store     *store.Store
	announced *store.Doc[announcements]
	// told is a copy of announced in memory, so that no notification repeats while a full disk refuses saves.
	told map[string]announcement
	// notifyAfter is set when a notification could not be sent.
	notifyAfter time.Time
	watcher     *watch.Watcher
	// wake is for the checks, recount for the edit counts and notice for Git's moves. None waits for another.
	wake, recount, notice chan struct{}
	// postponed holds, by slug, the time before which no check is tried again.
	postponed map[string]time.Time
	// failingSince is set while checks cannot even be stored.
	failingSince time.Time

	autoUpdates *store.Doc[store.AutoUpdates]
	// updating is true while the one update by itself runs, and updates waits for it.
	updating atomic.Bool
	updates  sync.WaitGroup
}

// New returns a monitor that does nothing until it runs.
func New(s *store.Store, world World) *Monitor {
	m := &Monitor{
		World:     world,
		store:     s,
		announced: store.NewDoc(s, store.AnnouncedFile, noAnnouncements),
		wake:      make(chan struct{}, 1),
		recount:   make(chan struct{}, 1),
		notice:    make(chan struct{}, 1),
		postponed: map[string]time.Time{},

		autoUpdates: s.AutoUpdates(),
	}
	m.watcher = watch.New(m.Wake)
	return m
}

// Wake makes the monitor look at the data folder again.
func (m *Monitor) Wake() {
	for _, signal := range []chan struct{}{m.wake, m.recount, m.notice} {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}

// Run works until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	defer m.updates.Wait()
	workers.Go(func() {
		noticed := map[string]gitMove{}
		for ctx.Err() == nil {
			m.noticeGit(ctx, noticed)
			await(ctx, m.notice, time.Hour)
		}
	})
	workers.Go(func() {
		defer m.watcher.Close()
		for ctx.Err() == nil {
			m.countEdits()
			await(ctx, m.recount, time.Hour)
		}
	})
	for ctx.Err() == nil {
		rest := m.step(ctx)
		await(ctx, m.wake, rest)
	}
}

func await(ctx context.Context, signal <-chan struct{}, patience time.Duration) {
	select {
	case <-ctx.Done():
	case <-signal:
	case <-time.After(patience):
	}
}

// subjects lists the projects that are not paused.
func (m *Monitor) subjects() (subjects []subject, settings store.MonitorSettings) {
	all, settingsErr := m.store.Settings.Read()
	projects, projectsErr := m.store.Projects.Read()
	states, statesErr := m.store.States.Read()
	if all.Monitor.Paused || settingsErr != nil || projectsErr != nil || statesErr != nil {
		return nil, all.Monitor
	}
	for _, p := range projects.Items {
		if p.Paused {
			continue
		}
		status := states.Of(p.Slug)
		activity := m.watcher.Activity(p.Root, status.StartedAt)
		subjects = append(subjects, subject{Project: p, status: status, activity: activity})
	}
	return subjects, all.Monitor
}

// step runs one check that is due, or else tells the person what is new. It says how long to rest.
func (m *Monitor) step(ctx context.Context) time.Duration {
	// Asked first: an update that ends during the step leaves its subjects out of date.
	updating := m.updating.Load()
	subjects, settings := m.subjects()
	now := m.Now()
	rest := clockEvery
	for _, s := range subjects {
		at, why := s.nextCheck(now)
		if at.IsZero() {
			continue
		}
		untilDue := later(at, m.postponed[s.Slug]).Sub(now)
		if untilDue > 0 {
			rest = min(rest, untilDue)
			continue
		}
		if m.mayCheck(ctx, s.Project, why) {
			m.check(ctx, s.Project, why, settings)
			return 0
		}
	}
	// Troubles wait for the update, so that a night still has one summary of them.
	if updating {
		return rest
	}
	subjects = m.updateUnasked(ctx, subjects, now)
	if err := errors.Join(m.announce(subjects, settings, now), m.summarizeUpdates(settings, now)); err != nil {
		slog.Warn("notifying", "error", err)
	}
	return rest
}

// mayCheck says whether this is a good moment for a check that is due.
func (m *Monitor) mayCheck(ctx context.Context, p store.Project, why store.Trigger) bool {
	// Waiting for it, perhaps for a person to type an approval, would hold up every other project.
	if m.Occupied(p) {
		return false
	}
	if why == store.TriggerSchedule {
		return true
	}
	if m.HasJob(p) || m.BatterySaver() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	merging, _ := git.Repo{Root: p.Root}.Merging(ctx)
	if merging {
		m.postponed[p.Slug] = m.Now().Add(postponeMerge)
	}
	return !merging
}

func (m *Monitor) check(ctx context.Context, p store.Project, why store.Trigger, settings store.MonitorSettings) {
	_, err := m.Check(ctx, p, why)
	switch {
	case err == nil:
		m.failingSince = time.Time{}
	case ctx.Err() == nil:
		slog.Warn("checking", "project", p.Slug, "error", err)
		m.postponed[p.Slug] = m.Now().Add(postponeFailed)
		m.announceFailure(err, settings)
	}
}
