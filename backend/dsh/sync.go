package dsh

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"aocitray/backend/fault"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// Sync makes every patch file, the skill and the bridge match the projects and settings.
// When nothing differs it only reads.
func (m *Manager) Sync(ctx context.Context) (Report, error) {
	return m.locked(ctx, func(p *pass) error { return p.sync(ctx) })
}

// Preview shows what Sync would write to patch files if these were the projects. It writes nothing.
func (m *Manager) Preview(projects []store.Project) ([]FileDiff, error) {
	p, err := m.newPass(projects)
	if err != nil {
		return nil, err
	}
	p.rehearsal = map[*layer][]byte{}
	if err := p.sync(context.Background()); err != nil {
		return nil, err
	}
	diffs := []FileDiff{}
	for _, l := range p.layers {
		if before, touched := p.rehearsal[l]; touched && !slices.Equal(before, l.data) {
			// No context lines: the rows around ours may hold other people's secrets.
			text, _ := udiff.ToUnified(l.path, l.path, string(before), udiff.Lines(string(before), string(l.data)), 0)
			diffs = append(diffs, FileDiff{Path: l.path, Diff: strings.ReplaceAll(text, "\r\n", "\n")})
		}
	}
	for _, problem := range p.problems {
		diffs = append(diffs, FileDiff{Path: problem.Args["path"], Problem: problem})
	}
	return diffs, nil
}

// Withdraw removes every row and file of ours. With keepDirect it leaves each connected project a
// direct row, which works without us and is the person's from then on. The projects stay
// attached, so a later Sync connects them again.
func (m *Manager) Withdraw(ctx context.Context, keepDirect bool) (Report, error) {
	return m.locked(ctx, func(p *pass) error {
		p.leaving, p.Bridge = true, false
		if !keepDirect {
			p.projects = nil
		}
		for i := range p.projects {
			p.projects[i].Entry = store.EntryDirect
		}
		if err := p.sync(ctx); err != nil {
			return err
		}
		for _, l := range p.layers {
			if !p.failed[l] {
				p.fail(l, p.record(l, ledger{}))
			}
		}
		return nil
	})
}

// pass is one run over DSH's files.
type pass struct {
	*view
	store    *store.Store
	projects []store.Project
	// rehearsal, when set, keeps every change in memory, and holds the files' first contents.
	rehearsal map[*layer][]byte
	leaving   bool
	// carried is the env of an adopted row, by the id of the row that takes its place.
	carried map[string]map[string]any

	wanted   map[*layer][]wantedRow
	problems []*fault.Error
	failed   map[*layer]bool
}

func (m *Manager) newPass(projects []store.Project) (*pass, error) {
	v, err := m.look()
	return &pass{view: v, store: m.store, projects: slices.Clone(projects), failed: map[*layer]bool{}}, err
}

// locked runs one pass at a time across all our processes. The projects are read under the lock,
// so the last pass always sees the last change.
func (m *Manager) locked(ctx context.Context, run func(*pass) error) (Report, error) {
	report := Report{Problems: []*fault.Error{}}
	unlock, err := filelock.Lock(ctx, m.store.LockPath("dsh"))
	if err != nil {
		return report, err
	}
	defer unlock()
	projects, err := m.store.Projects.Read()
	if err != nil {
		return report, err
	}
	p, err := m.newPass(projects.Items)
	if err != nil {
		return report, err
	}
	err = run(p)
	report.Problems = append(report.Problems, p.problems...)
	return report, err
}

// sync takes rows out of all files before it puts any in, so that no id is in two at any moment.
func (p *pass) sync(ctx context.Context) error {
	p.assign()
	p.reclaim()
	// Before the rows, so that a home that we made is empty when its patch file goes.
	p.removeSkills(p.skillPaths(func(*layer, string) bool { return true }))
	p.installBridge()
	for _, decide := range []func(*layer) plan{p.retire, p.place} {
		for _, l := range slices.Clone(p.layers) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if len(p.wanted[l]) > 0 || len(l.owned) > 0 || !l.recorded.equal(ledger{}) {
				p.change(ctx, l, decide)
			}
		}
	}
	p.installSkills()
	p.removeBridge()
	return ctx.Err()
}

// assign gives each wanted row to a file in each home that we look after.
func (p *pass) assign() {
	p.wanted = map[*layer][]wantedRow{}
	homes := slices.DeleteFunc(slices.Clone(p.homes), func(h Home) bool { return !p.tends(h) })
	for _, want := range wantedRows(p.projects, p.Bridge) {
		offered := false
		for _, home := range homes {
			if want.profile != "" && !home.offers(want.profile) {
				continue
			}
			offered = true
			if home.Chosen && !home.Exists && !home.Default {
				p.report(fault.New("dsh_home_missing", "path", home.Path))
				continue
			}
			l := p.layer(home.Path, want.profile)
			if _, there := l.owned[want.id]; (home.Chosen || there) && !p.wants(l, want.id) {
				p.wanted[l] = append(p.wanted[l], want)
			}
		}
		if !offered {
			p.report(fault.New("dsh_profile_unknown", "profile", want.profile))
		}
	}
}

// tends reports whether a home keeps our rows. While the person has chosen no homes, the default
// depends on DSH_HOME, which may differ between our processes: none may clear another's home.
func (p *pass) tends(home Home) bool { return home.Chosen || len(p.Homes) == 0 }

func (p *pass) wants(l *layer, id string) bool {
	return slices.ContainsFunc(p.wanted[l], func(want wantedRow) bool { return want.id == id })
}

// reclaim takes back a shared or bridge row that has no record but names this data folder as only
// we do: changes.json was lost, or the row was copied to another layer.
func (p *pass) reclaim() {
	for _, s := range p.stacksOf(p.chosenHomes()...) {
		for _, r := range slices.Concat(s.byName[SharedRowID], s.byName[BridgeRowID]) {
			if !r.ours && !r.grouped && !r.layer.bundle && p.namesUs(r) {
				written := r.layer.rows[r.id][0].Value
				base := restrict(written, p.render(wantedRow{id: r.id}, r.layer.path))
				r.layer.owned[r.id] = ownedRow{base: base}
				p.fail(r.layer, p.record(r.layer, r.layer.settled(r.layer.owned)))
				p.changed()
			}
		}
	}
}

func (p *pass) namesUs(r *row) bool {
	if r.id == BridgeRowID {
		return lookup[string](r.value, "name") == fileURL(p.bridgePath())
	}
	env := lookup[any](r.value, "config", "env")
	return r.id == SharedRowID && lookup[string](env, OriginVariable) != "" && lookup[string](env, homeVariable) == p.dataDir
}

func (p *pass) report(problem *fault.Error) {
	same := func(other *fault.Error) bool {
		return other.Code == problem.Code && reflect.DeepEqual(other.Args, problem.Args)
	}
	if problem != nil && !slices.ContainsFunc(p.problems, same) {
		p.problems = append(p.problems, problem)
	}
}

// fail reports an error about a file, which this pass then leaves alone.
func (p *pass) fail(l *layer, err error) {
	if err != nil {
		p.failed[l] = true
		p.report(fileFault(l.path, err))
	}
}
