// Package diagnose tells whether DSH gets a project's tools, and if not, what would mend that.
//
// A Connection is one project in one profile. Its state is the first thing on disk that stands
// between the two, and each state has at most one Remedy. A new trouble needs a state or a summary,
// its place in Inspector.diagnose, and, if the remedy is new, a case in Repair.
package diagnose

import (
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

// Inspector judges the projects of one view. It remembers what each would ask of the disk.
type Inspector struct {
	view    *rows.View
	loaded  map[string]bool
	missing map[string]bool
}

// Inspect starts to judge a view.
func Inspect(v *rows.View) *Inspector {
	return &Inspector{view: v, loaded: loadedOrigins(v.Store), missing: map[string]bool{}}
}

// Connections tells how a project stands in each profile that should have it.
func (in *Inspector) Connections(p store.Project) []Connection {
	all := []Connection{}
	for _, s := range in.reach(p) {
		c := in.diagnose(p, s)
		c.Home, c.Profile = s.Home, s.Profile
		if c.Remedy != "" {
			c.RemedyLabel = i18n.Message{Key: "dsh.remedy." + string(c.Remedy)}
		}
		all = append(all, c)
	}
	return all
}

// reach lists the profiles that a project should be in.
func (in *Inspector) reach(p store.Project) (stacks []*discover.Stack) {
	for _, home := range in.view.Chosen() {
		profiles := home.Profiles
		if len(p.Profiles) > 0 {
			profiles = slices.DeleteFunc(slices.Clone(p.Profiles), func(name string) bool { return !slices.Contains(home.Offered(), name) })
		} else if len(profiles) == 0 {
			profiles = []string{""}
		}
		for _, profile := range profiles {
			stacks = append(stacks, in.view.Stack(home.Path, profile))
		}
	}
	return stacks
}

// diagnose names the first thing that stands between DSH and the project.
func (in *Inspector) diagnose(p store.Project, s *discover.Stack) Connection {
	if p.Paused {
		if r := in.view.OurRow(s, rows.DirectID(p.Slug)); r != nil && in.view.Edited(r) {
			return inRow(Edited, RemedyReset, r).saying(i18n.M("dsh.state.edited.paused"))
		}
		return Connection{State: Paused, OK: true, Summary: i18n.M("dsh.state.paused")}
	}
	for _, l := range s.Layers {
		if l.Problem != nil {
			c := inFile(Unreadable, RemedyOpenFile, l).saying(l.Problem.Cause())
			c.Problem = l.Problem
			return c
		}
		if l.Exists && l.File.NoList && !l.Bundle {
			return inFile(Unreadable, RemedyMend, l)
		}
	}
	r := in.view.OurRow(s, rows.IDOf(p))
	if r != nil {
		isOther := func(other *discover.Row) bool { return other != r }
		if rival := discover.Rival([]*discover.Stack{s}, r.Value, isOther); rival != nil {
			return inRow(Clashing, RemedyReset, r).at(rival.Layer).saying(i18n.M("dsh.state.clashing.twice"))
		}
	}
	if other := in.view.WorkingForeign(p.Root, s); other != nil {
		return foreign(other).fine()
	}
	if r == nil {
		return in.explainAbsence(p, s)
	}
	return in.judge(p, r)
}

func foreign(r *discover.Row) Connection {
	if r.Removable() {
		return inRow(Foreign, RemedyAdopt, r)
	}
	return inRow(Foreign, "", r)
}

// explainAbsence says why a profile has no row for the project.
func (in *Inspector) explainAbsence(p store.Project, s *discover.Stack) Connection {
	v := in.view
	l := v.Layer(s.Home, "")
	if len(p.Profiles) > 0 {
		l = v.Layer(s.Home, s.Profile)
	}
	stacks := v.StacksWith(l)
	if other := v.WorkingForeign(p.Root, stacks...); other != nil {
		return foreign(other).saying(i18n.M("dsh.state.foreign.elsewhere"))
	}
	wouldStay := func(r *discover.Row) bool { return !v.Ours(r) || v.Edited(r) }
	if rival := discover.Rival(stacks, v.Render(rows.IDOf(p), p, l), wouldStay); rival != nil {
		return inFile(Clashing, RemedySwitch, rival.Layer)
	}
	if p.Entry == store.EntryDirect && v.Aoci == "" {
		return inFile(ProgramMissing, RemedyInstallAoci, l)
	}
	return inFile(Missing, RemedyWrite, l)
}

// judge tells how our row for the project stands.
func (in *Inspector) judge(p store.Project, r *discover.Row) Connection {
	for _, o := range slices.Backward(r.Overrides) {
		if r.Disabled() && discover.Truthy(o.Value["disabled"]) {
			return inRow(Disabled, RemedyReset, r).at(o.Layer)
		}
	}
	if r.Disabled() {
		return inRow(Disabled, RemedyReset, r)
	}
	for _, o := range slices.Backward(r.Overrides) {
		if _, scripted := patch.Expression(o.Value["disabled"]); scripted || o.Value["config"] != nil {
			return inRow(Overridden, RemedyReset, r).at(o.Layer)
		}
	}
	if in.programMissing(r.Config("command")) {
		return inRow(ProgramMissing, in.programRemedy(r), r)
	}
	return in.use(p, r).fine()
}

func (in *Inspector) programMissing(command string) bool {
	if _, known := in.missing[command]; !known {
		in.missing[command] = discover.ProgramMissing(command)
	}
	return in.missing[command]
}

func (in *Inspector) programRemedy(r *discover.Row) Remedy {
	command, aoci := r.Config("command"), in.view.Aoci
	switch {
	case command != patch.Lookup[string](in.view.Base(r), "config", "command"):
		return RemedyReset
	case r.ID != rows.SharedID && (aoci == "" || command == aoci):
		return RemedyInstallAoci
	}
	return RemedyWrite // The program has moved.
}

// use tells what is known of DSH's use of a sound row.
func (in *Inspector) use(p store.Project, r *discover.Row) Connection {
	origin := r.Config("env", rows.OriginVariable)
	loaded := in.loaded[rows.ShortHash(origin)]
	c := inRow(Saved, "", r)
	switch {
	case in.view.Edited(r):
		c = inRow(Edited, RemedyReset, r)
	case r.ID != rows.SharedID:
		c = inRow(Direct, "", r)
	case loaded && origin == discover.PatchPath(r.Layer.Home, ""):
		c = inRow(InUse, "", r).saying(i18n.M("dsh.state.in_use.some_profile"))
	case loaded:
		c = inRow(InUse, "", r)
	}
	if origin != "" {
		c.LastCall = lastCall(in.view.Store, origin, p.Slug)
	}
	return c
}
