package engine

import (
	"context"
	"errors"
	"log/slog"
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
	"aocitray/backend/search"
	"aocitray/backend/store"
)

const (
	upkeepEvery = time.Hour
	pruneEvery  = 24 * time.Hour
	// Memory is handed back once nothing has changed for this long.
	settleAfter = 3 * time.Second
)

// Reside does the resident's unasked work until ctx ends: checks, notifications and upkeep.
func (e *Engine) Reside(ctx context.Context) {
	m := monitor.New(e.Store, monitor.World{
		Check: e.Checks.Check, Occupied: e.Checks.Occupied,
		HasJob: func(p store.Project) bool { return e.Gate.Reserved(p.Root) },
		Notify: e.Notifier.Send, Present: desktop.Present, BatterySaver: desktop.BatterySaver, Now: time.Now,
	})
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { e.followDataFolder(ctx, m.Wake) })
	workers.Go(func() { m.Run(ctx) })

	// Our folder may have moved since the last start.
	_, err := e.DSH.Sync(ctx)
	logFailure("mending DSH's rows", err)
	logFailure("mending start at login", autostart.Mend(e.Store, self.Resident()))
	logFailure("moving passwords to the keyring", e.moveStoredPasswords(ctx))
	for pruned := (time.Time{}); ctx.Err() == nil; {
		logFailure("recording the updates of killed gateways", e.Store.RecoverRuns())
		e.WatchReleases(ctx)
		if time.Since(pruned) >= pruneEvery {
			pruned = time.Now()
			logFailure("pruning", errors.Join(e.History.Prune(pruned), search.Prune(e.Store)))
			debug.FreeOSMemory()
		}
		select {
		case <-ctx.Done():
		case <-time.After(upkeepEvery):
		}
	}
	logFailure("stopping aoci's panels", e.Panels.StopAll(context.WithoutCancel(ctx)))
}

// followDataFolder notices what any of our processes stores, this one included.
func (e *Engine) followDataFolder(ctx context.Context, wake func()) {
	settle := time.AfterFunc(settleAfter, debug.FreeOSMemory)
	defer settle.Stop()
	changed := func() {
		e.Revisions.Bump()
		wake()
		settle.Reset(settleAfter)
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = watcher.Add(e.Store.Dir)
	}
	if err != nil {
		slog.Warn("polling the data folder", "error", err)
		for tick := time.Tick(time.Second); ctx.Err() == nil; <-tick {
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
			if strings.HasPrefix(filepath.Ext(event.Name), ".json") {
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
