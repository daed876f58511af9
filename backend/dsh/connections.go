package dsh

import (
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/proc"
	"aocitray/backend/store"
)

// Connections tells, by slug, how each project stands in each profile that should have it, in
// each chosen home. It only reads.
func (m *Manager) Connections(projects []store.Project) map[string][]Connection {
	v, _ := m.look()
	in := newInspector(v, m.store)
	all := make(map[string][]Connection, len(projects))
	for _, p := range projects {
		all[p.Slug] = []Connection{}
		for _, key := range v.reach(p) {
			all[p.Slug] = append(all[p.Slug], in.inspect(p, key))
		}
	}
	return all
}

// reach lists the profiles that a project should be in.
func (v *view) reach(p store.Project) (keys []stackKey) {
	for _, home := range v.chosenHomes() {
		profiles := home.Profiles
		if len(p.Profiles) > 0 {
			profiles = slices.DeleteFunc(slices.Clone(p.Profiles), func(name string) bool { return !home.offers(name) })
		} else if len(profiles) == 0 {
			profiles = []string{""}
		}
		for _, profile := range profiles {
			keys = append(keys, stackKey{home.Path, profile})
		}
	}
	return keys
}

func rowIDOf(p store.Project) string {
	if p.Entry == store.EntryDirect {
		return directRowID(p.Slug)
	}
	return SharedRowID
}

// inspector remembers what many projects would each ask of the disk.
type inspector struct {
	*view
	store   *store.Store
	loaded  map[string]bool
	missing map[string]bool
}

func newInspector(v *view, s *store.Store) *inspector {
	return &inspector{view: v, store: s, loaded: loadedOrigins(s), missing: map[string]bool{}}
}

func (in *inspector) programMissing(r *row) bool {
	if _, known := in.missing[r.command()]; !known {
		in.missing[r.command()] = r.programMissing()
	}
	return in.missing[r.command()]
}

func (in *inspector) inspect(p store.Project, key stackKey) Connection {
	c := in.diagnose(p, key)
	c.Home, c.Profile = key.home, key.profile
	if c.Remedy != "" {
		c.RemedyLabel = i18n.Message{Key: "dsh.remedy." + string(c.Remedy)}
	}
	return c
}

func finding(state ConnectionState, remedy Remedy, l *layer) Connection {
	return Connection{State: state, Remedy: remedy, File: l.path, Summary: i18n.Message{Key: "dsh.state." + string(state)}}
}

func (c Connection) fine() Connection {
	c.OK = true
	return c
}

func (c Connection) saying(summary i18n.Message) Connection {
	c.Summary = summary
	return c
}

// diagnose names the first thing that stands between DSH and the project.
func (in *inspector) diagnose(p store.Project, key stackKey) Connection {
	s := in.stack(key.home, key.profile)
	if p.Paused {
		if r := s.ourRow(directRowID(p.Slug)); r != nil && r.edited() {
			return finding(Edited, RemedyReset, r.layer).saying(i18n.M("dsh.state.edited.paused"))
		}
		return Connection{State: Paused, OK: true, Summary: i18n.M("dsh.state.paused")}
	}
	for _, l := range s.layers {
		if l.problem != nil {
			c := finding(Unreadable, RemedyOpenFile, l).saying(l.problem.Cause())
			c.Problem = l.problem
			return c
		}
		if l.exists && l.file.NoList && !l.bundle {
			return finding(Unreadable, RemedyMend, l)
		}
	}
	r := s.ourRow(rowIDOf(p))
	if r != nil {
		if rival := s.rival(r.value, func(other *row) bool { return other != r }); rival != nil {
			return finding(Clashing, RemedyReset, rival.layer).saying(i18n.M("dsh.state.clashing.twice"))
		}
	}
	if others := s.foreignFor(p.Root); slices.ContainsFunc(others, (*row).works) {
		return foreignFinding(others[slices.IndexFunc(others, (*row).works)]).fine()
	}
	if r == nil {
		return in.explainAbsence(p, key)
	}
	return in.judge(p, r)
}

func foreignFinding(r *row) Connection {
	if r.layer.bundle || r.grouped {
		return finding(Foreign, "", r.layer)
	}
	return finding(Foreign, RemedyAdopt, r.layer)
}

func (in *inspector) explainAbsence(p store.Project, key stackKey) Connection {
	l := in.layer(key.home, "")
	if len(p.Profiles) > 0 {
		l = in.layer(key.home, key.profile)
	}
	stacks := in.stacksWith(l)
	for _, s := range stacks {
		for _, other := range s.foreignFor(p.Root) {
			if other.works() {
				return foreignFinding(other).saying(i18n.M("dsh.state.foreign.elsewhere"))
			}
		}
	}
	value := in.render(wantedRow{id: rowIDOf(p), projects: []store.Project{p}}, l.path)
	if rival := rivalIn(stacks, value, func(r *row) bool { return !r.ours || r.edited() }); rival != nil {
		return finding(Clashing, RemedySwitch, rival.layer)
	}
	if p.Entry == store.EntryDirect && in.aoci == "" {
		return finding(ProgramMissing, RemedyInstallAoci, l)
	}
	return finding(Missing, RemedyWrite, l)
}

func (in *inspector) judge(p store.Project, r *row) Connection {
	if r.disabled() {
		where := r.layer
		for _, o := range r.overrides {
			if truthy(o.value["disabled"]) {
				where = o.layer
			}
		}
		return finding(Disabled, RemedyReset, where)
	}
	for _, o := range slices.Backward(r.overrides) {
		if _, scripted := patch.Expression(o.value["disabled"]); scripted || o.value["config"] != nil {
			return finding(Overridden, RemedyReset, o.layer)
		}
	}
	if in.programMissing(r) {
		remedy := RemedyWrite
		if r.command() != lookup[string](r.layer.owned[r.id].base, "config", "command") {
			remedy = RemedyReset
		} else if r.id != SharedRowID && (in.aoci == "" || r.command() == in.aoci) {
			remedy = RemedyInstallAoci
		}
		return finding(ProgramMissing, remedy, r.layer)
	}
	origin := lookup[string](r.value, "config", "env", OriginVariable)
	c := finding(Saved, "", r.layer)
	switch loaded := in.loaded[shortHash(origin)]; {
	case r.edited():
		c = finding(Edited, RemedyReset, r.layer)
	case r.id != SharedRowID:
		c = finding(Direct, "", r.layer)
	case loaded && origin == patchPath(r.layer.home, ""):
		c = finding(InUse, "", r.layer).saying(i18n.M("dsh.state.in_use.some_profile"))
	case loaded:
		c = finding(InUse, "", r.layer)
	}
	if origin != "" {
		c.LastCall = lastCall(in.store, origin, p.Slug)
	}
	return c.fine()
}

// edited reports whether a row of ours was changed where it stands.
func (r *row) edited() bool {
	written := lookup[[]any](r.layer.file.Entries[r.place.Entry], "insert")[r.place.Item]
	return !reflect.DeepEqual(written, r.layer.owned[r.id].base)
}

// DSH keeps these variables from the servers that it starts.
var withheld = regexp.MustCompile(`(?i)^(DSH_|[^=]*(KEY|PASSWORD|SECRET|TOKEN))`)

// Server prepares the command that DSH would run for a project, from the row as it stands on
// disk: ours, or else the hand-written one that serves it.
func (m *Manager) Server(p store.Project) (*exec.Cmd, error) {
	v, err := m.look()
	if err != nil {
		return nil, err
	}
	var ours, others []*row
	for _, key := range v.reach(p) {
		s := v.stack(key.home, key.profile)
		if r := s.ourRow(rowIDOf(p)); r != nil {
			ours = append(ours, r)
		}
		others = append(others, slices.DeleteFunc(s.foreignFor(p.Root), func(r *row) bool { return !r.works() })...)
	}
	if len(ours)+len(others) == 0 {
		return nil, fault.New("dsh_row_missing", "project", p.Name)
	}
	r := append(ours, others...)[0]
	if r.command() == "" || slices.Contains(r.args(), "") {
		return nil, fault.New("dsh_row_scripted", "id", r.id, "path", r.layer.path)
	}
	cmd := proc.Command(r.command(), r.args()...)
	cmd.Dir = lookup[string](r.value, "config", "cwd")
	cmd.Env = slices.DeleteFunc(os.Environ(), withheld.MatchString)
	for name, value := range lookup[patch.Map](r.value, "config", "env") {
		// Our one expression adds Git's folder to PATH, as ours has it already.
		if text, ok := value.(string); ok {
			cmd.Env = append(cmd.Env, name+"="+text)
		}
	}
	// A handshake must not pass for use by DSH.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, OriginVariable+"=") })
	return cmd, nil
}
