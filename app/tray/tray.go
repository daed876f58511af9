// Package tray is the icon and its menu: a view of the engine's snapshot, with no rules of its own.
package tray

import (
	"context"
	"log/slog"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/link"
	"aocitray/backend/platform/self"
	"aocitray/backend/project/attach"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

const (
	// A burst of changes is drawn this often.
	redrawPause    = 100 * time.Millisecond
	checkOperation = "project.check"
)

// Run shows the icon of a resident's engine until ctx ends. Call it on the main goroutine.
func Run(ctx context.Context, e *engine.Engine) {
	if err := notify.Register(e.Store, self.Resident()); err != nil {
		slog.Warn("registering for notifications", "error", err)
	}
	t := &tray{ctx: ctx, engine: e, updater: e.Updater()}
	showIcon(ctx, t.watch)
}

// tray carries out the menu's commands.
type tray struct {
	ctx     context.Context
	engine  *engine.Engine
	updater *update.Updater
}

func (t *tray) watch(ctx context.Context, show func(view)) {
	revision := t.engine.Revisions.Wait(ctx, 0)
	for ctx.Err() == nil {
		m := menu{Snapshot: t.engine.Snapshot(), update: t.updater.Status(), now: time.Now(), do: t}
		show(m.view())
		time.Sleep(redrawPause)
		wait, cancel := context.WithCancel(ctx)
		if m.snoozed() {
			// The end of a snooze changes no file. A timer stands still in sleep, hence short ones.
			time.AfterFunc(min(time.Until(m.Settings.Monitor.SnoozedUntil), time.Minute), cancel)
		}
		revision = t.engine.Revisions.Wait(wait, revision)
		cancel()
	}
}

func (t *tray) show(page string) { t.report(t.engine.Shell.Show(page)) }

func (t *tray) quit() { t.engine.Shell.Quit() }

func (t *tray) check(slug string) {
	ctx, end := t.engine.Tasks.Begin(t.ctx, "tray-check", checkOperation)
	defer end()
	_, err := t.engine.Check(ctx, slug)
	t.report(err)
}

func (t *tray) mute(p store.Project, muted bool) {
	_, err := t.engine.Projects.Configure(t.ctx, p, attach.Preferences{Muted: &muted})
	t.report(err)
}

func (t *tray) snooze(length time.Duration) { t.report(t.engine.Snooze(length)) }

func (t *tray) pause(paused bool) { t.report(t.engine.PauseMonitor(paused)) }

// report shows a failure as a notification, because the menu has closed by then.
func (t *tray) report(err error) {
	problem := fault.From(err)
	if problem == nil || problem.Code == fault.Cancelled {
		return
	}
	slog.Warn("a menu command failed", "code", problem.Code)
	lang := t.engine.Store.Lang()
	_ = t.engine.Notifier.Send(notify.Notification{Title: lang.Text(problem.Cause()), Body: lang.Text(problem.Next()), Link: link.To(link.Overview)})
}
