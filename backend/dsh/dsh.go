// Package dsh connects projects to DeepSeek Harness. A Manager is the way in for the rest of the
// backend, and leaves the work to the packages below, each of which uses only those above it:
//
//	patch     edits the text of one patch file
//	discover  reads DSH's homes, profiles and rows as DSH would
//	rows      keeps our rows in the patch files, with the skill and the bridge beside them
//	diagnose  tells how each connection stands, and carries out its remedy
package dsh

import (
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

// Manager keeps DSH in step with one data folder.
type Manager struct {
	// Self is the program that the shared row runs.
	Self string

	store    *store.Store
	aociPath func() string
	trials   diagnose.Trials
}

// New returns a manager. aociPath gives the installed aoci, or "" while there is none.
func New(s *store.Store, aociPath func() string) *Manager {
	return &Manager{Self: self.Resident(), store: s, aociPath: aociPath}
}

func (m *Manager) programs() rows.Programs {
	return rows.Programs{Store: m.store, Self: m.Self, Aoci: m.aociPath(), GitDir: git.OffPathDir()}
}

// look is for reading, which goes on with whatever the data folder still gives.
func (m *Manager) look() *rows.Picture {
	pic, _ := rows.Look(m.programs())
	return pic
}

// Homes lists the chosen homes, then the default one and any others that exist.
func (m *Manager) Homes() []discover.Home {
	settings, _ := m.store.Settings.Read()
	return discover.Homes(settings.DSH.Homes)
}

// Report lists what could not be done. Everything else was done.
type Report struct {
	Problems []*fault.Error `json:"problems"`
}

func (m *Manager) edit(ctx context.Context, run func(*rows.Pass) error) (Report, error) {
	problems, err := rows.Edit(ctx, m.programs(), run)
	m.trials.Forget() // A new aoci may work where the old one failed.
	return Report{Problems: append([]*fault.Error{}, problems...)}, err
}

// Sync makes every patch file, the skill and the bridge match the projects and settings.
// When nothing differs it only reads.
func (m *Manager) Sync(ctx context.Context) (Report, error) {
	return m.edit(ctx, func(p *rows.Pass) error { return p.Sync(ctx) })
}

// Withdraw removes every row and file of ours, or with keepDirect leaves rows that work without us.
// The projects stay attached, so a later Sync connects them again.
func (m *Manager) Withdraw(ctx context.Context, keepDirect bool) (Report, error) {
	return m.edit(ctx, func(p *rows.Pass) error { return p.Withdraw(ctx, keepDirect) })
}

// Repair carries out the remedy of one connection. It is only for a person's click: it may undo
// their own edits, after making a backup.
func (m *Manager) Repair(ctx context.Context, slug, home, profile string) (Report, error) {
	return m.syncAfter(ctx, func(p *rows.Pass) error { return diagnose.Repair(ctx, p, &m.trials, slug, home, profile) })
}

// Adopt replaces the hand-written rows that serve an attached project with ours.
func (m *Manager) Adopt(ctx context.Context, project store.Project) (Report, error) {
	return m.syncAfter(ctx, func(p *rows.Pass) error { return p.Adopt(ctx, project.Slug) })
}

func (m *Manager) syncAfter(ctx context.Context, repair func(*rows.Pass) error) (Report, error) {
	return m.edit(ctx, func(p *rows.Pass) error {
		if err := repair(p); err != nil {
			return err
		}
		return p.Sync(ctx)
	})
}

// FileDiff is what would be written to one patch file, as a unified diff.
type FileDiff struct {
	Path    string       `json:"path"`
	Diff    string       `json:"diff"`
	Problem *fault.Error `json:"problem,omitempty"`
}

// diffOf has no context lines: the rows around a change may hold other people's secrets.
func diffOf(r rows.Rewrite) FileDiff {
	before, after := string(r.Before), string(r.After)
	text, _ := udiff.ToUnified(r.Path, r.Path, before, udiff.Lines(before, after), 0)
	return FileDiff{Path: r.Path, Diff: strings.ReplaceAll(text, "\r\n", "\n")}
}

// Preview shows what Sync would do if these were the projects: its changes to patch files, and the
// skill files that it would create. It writes nothing.
func (m *Manager) Preview(projects []store.Project) (diffs []FileDiff, newSkills []string, err error) {
	rehearsed, err := rows.Rehearse(m.programs(), projects)
	diffs = []FileDiff{}
	for _, rewrite := range rehearsed.Rewrites {
		diffs = append(diffs, diffOf(rewrite))
	}
	for _, problem := range rehearsed.Problems {
		diffs = append(diffs, FileDiff{Path: problem.Args["path"], Problem: problem})
	}
	return diffs, rehearsed.NewSkills, err
}
