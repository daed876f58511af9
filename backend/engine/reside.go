package engine

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"aocitray/backend/desktop"
	"aocitray/backend/desktop/autostart"
	"aocitray/backend/monitor"
	"aocitray/backend/platform/self"
	"aocitray/backend/platform/wait"
	"aocitray/backend/search"
	"aocitray/backend/store"
	"aocitray/backend/usage"
)

const (
	upkeepEvery  = time.Hour
	tendDSHEvery = 30 * time.Second
	pruneEvery   = 24 * time.Hour
	// Memory is handed back once nothing has changed for this long.
	freeMemoryAfter = 3 * time.Second
)

// Reside does the resident's unasked work until ctx ends: checks, notifications and upkeep.
func (e *Engine) Reside(ctx context.Context) {
	m := monitor.New(e.Store, monitor.World{
		Check: e.Checks.Check, NoticeGit: e.Checks.NoticeGit, Occupied: e.Checks.Occupied,
		HasJob: func(p store.Project) bool { return e.Gate.Reserved(p.Root) },
		Update: e.AutoUpdates.Update, AgentAtWork: e.AutoUpdates.AgentAtWork,
		Notify: e.Notifier.Send, Present: desktop.Present, BatterySaver: desktop.BatterySaver, Now: time.Now,
	})
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { e.followDataFolder(ctx, m.Wake) })
	workers.Go(func() { m.Run(ctx) })
	workers.Go(func() { e.DSH.Tend(ctx, tendDSHEvery) })

	// Our folder may have moved since the last start.
	_, err := e.DSH.Sync(ctx)
	logFailure("mending DSH's rows", err)
	logFailure("mending start at login", autostart.Mend(e.Store, self.Resident()))
	logFailure("moving passwords to the keyring", e.moveStoredPasswords(ctx))
	var pruned time.Time
	for ctx.Err() == nil {
		logFailure("recording the updates of killed gateways", e.Store.RecoverRuns())
		e.WatchReleases(ctx)
		if time.Since(pruned) >= pruneEvery {
			pruned = time.Now()
			logFailure("pruning", e.prune(pruned))
			debug.FreeOSMemory()
		}
		_ = wait.For(ctx, upkeepEvery)
	}
	logFailure("stopping aoci's panels", e.Panels.StopAll(context.WithoutCancel(ctx)))
}

// prune drops from the data folder what is past its retention.
func (e *Engine) prune(now time.Time) error {
	return errors.Join(e.History.Prune(now), search.Prune(e.Store), usage.Prune(e.Store), e.pruneJobScratch(now))
}

// pruneJobScratch removes the folders that killed jobs left behind.
func (e *Engine) pruneJobScratch(now time.Time) error {
	if len(e.Jobs.Running()) > 0 {
		return nil // A job can run for more than a day.
	}
	var failures error
	entries, _ := os.ReadDir(e.Store.Path(store.JobsFolder))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && now.Sub(info.ModTime()).Abs() > pruneEvery {
			failures = errors.Join(failures, os.RemoveAll(e.Store.Path(store.JobsFolder, entry.Name())))
		}
	}
	return failures
}

// followDataFolder notices what any of our processes stores, this one included.
func (e *Engine) followDataFolder(ctx context.Context, wake func()) {
	freeMemory := time.AfterFunc(freeMemoryAfter, debug.FreeOSMemory)
	defer freeMemory.Stop()
	changed := func() {
		e.Revisions.Bump()
		wake()
		freeMemory.Reset(freeMemoryAfter)
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(e.Store.Dir)
	}
	if err != nil {
		slog.Warn("polling the data folder", "error", err)
		for wait.For(ctx, time.Second) == nil {
			changed()
		}
		return
	}
	changed()
	for {
		select {
		case <-ctx.Done():
			return
		case err := <-watcher.Errors:
			logFailure("watching the data folder", err)
			changed()
		case event := <-watcher.Events:
			isDocumentOrHistory := strings.HasPrefix(filepath.Ext(event.Name), ".json")
			if isDocumentOrHistory {
				changed()
			}
		}
	}
}

func logFailure(doing string, err error) {
	if err != nil {
		slog.Warn(doing, "error", err)
	}
}
