// Package engine wires the backend's packages together and publishes what they know.
//
// The tray, the window and the commands are shells around one Engine. A use case that belongs to
// one package is called on that package's field, such as Checks or Repairs. One that spans
// several is a method here: changing settings, switching aoci, detaching, withdrawing.
//
// A file here is named for its subject, such as attach.go or release.go. For a new setting, start
// at settings.go.
//
// The engine keeps no state but its running Tasks. A Snapshot is read from the data folder each
// time, with the answers that all shells must agree on. In the resident, Reside watches that
// folder and bumps Revisions, which tells the shells to take a new snapshot.
package engine

import (
	"aocitray/backend/author"
	"aocitray/backend/autoupdate"
	"aocitray/backend/brief"
	"aocitray/backend/database"
	"aocitray/backend/desktop/notify"
	"aocitray/backend/dsh"
	"aocitray/backend/index"
	"aocitray/backend/link"
	"aocitray/backend/notes"
	"aocitray/backend/project/attach"
	"aocitray/backend/project/check"
	"aocitray/backend/project/history"
	"aocitray/backend/project/panel"
	"aocitray/backend/project/repair"
	"aocitray/backend/release"
	"aocitray/backend/resultsize"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

// Engine is the whole backend over one data folder. Making one touches nothing.
type Engine struct {
	Store       *store.Store
	Release     *release.Manager
	Gate        *index.Gate
	DSH         *dsh.Manager
	Databases   *database.Service
	Projects    *attach.Service
	Checks      *check.Service
	Repairs     *repair.Service
	History     *history.Service
	Panels      *panel.Service
	Jobs        *author.Runner
	Notes       *notes.Library
	Spending    spend.Ledger
	AutoUpdates *autoupdate.Service
	Briefs      brief.Service
	ResultSizes resultsize.Service
	// Revisions counts this process's view of changes; Tasks lists its long actions.
	Revisions *Revisions
	Tasks     *Tasks
	// Notifier opens the clicked page through the Shell.
	Notifier *notify.Notifier
	// Shell is nil outside the resident.
	Shell Shell
}

// Shell is what only the resident can do.
type Shell interface {
	// Show opens the window on a page of the link package.
	Show(page string) error
	Quit()
}

// New wires an engine.
func New(s *store.Store) *Engine {
	e := &Engine{Store: s, Release: release.New(s), Revisions: newRevisions()}
	e.Tasks = &Tasks{changed: e.Revisions.Bump}
	e.Notifier = notify.New(func(clicked string) { logFailure("opening the window", e.Shell.Show(link.Page(clicked))) })
	e.Gate = index.NewGate(s, e.Release.Program)
	e.ResultSizes = resultsize.Service{Gate: e.Gate}
	e.DSH = dsh.New(s, func() string { return e.Release.Recorded().Path })
	e.Databases = database.New(s, e.Release.Program)
	e.Checks = check.New(s, e.Gate, e.Databases)
	e.Projects = attach.New(s, e.Gate, e.DSH, e.Checks)
	e.Repairs = repair.New(s, e.Gate, e.Checks, e.Databases)
	e.History = history.New(s)
	e.Notes = notes.New(s)
	e.Briefs = brief.Service{Store: s, Notes: e.Notes}
	e.Panels = panel.New(e.Gate)
	e.Jobs = &author.Runner{
		Store: s, Gate: e.Gate, Examine: e.Checks.Examine, Databases: e.Databases,
		StartModel: e.startModel, ExpectedModel: e.expectedModel,
	}
	e.Spending = spend.Ledger{Store: s}
	e.AutoUpdates = &autoupdate.Service{Store: s, Jobs: e.Jobs, History: e.History}
	return e
}

// TestNotification shows what our notifications look like.
func (e *Engine) TestNotification() error {
	lang := e.Store.Lang()
	return e.Notifier.Send(notify.Notification{
		Title: lang.T("notify.test.title"), Body: lang.T("notify.test.body"), Link: link.To(link.Overview),
	})
}
