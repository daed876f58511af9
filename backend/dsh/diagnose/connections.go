// Package diagnose tells whether DSH gets a project's tools, and if not, what would mend that.
//
// A Connection is one project in one profile. Its state is the first thing on disk that stands
// between the two, and each state has at most one Remedy. What the files cannot show comes from
// Trials, which start a server as its row says, and from the marks that a running gateway leaves.
//
// A new trouble is a function that gives a Connection or nil, with its place in Inspector.diagnose.
// A new remedy is a case in Repair.
package diagnose

import (
	"cmp"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

// Inspector judges the projects of one picture. It remembers what each would ask of the disk.
type Inspector struct {
	picture  *rows.Picture
	trials   *Trials
	loaded   map[string]bool
	missing  map[string]bool
	profiles map[*discover.Stack]profileTroubles
}

// profileTroubles are the same for every project of a profile.
type profileTroubles struct {
	unreadable, bridge, twins *Connection
	// refused is a row that DSH would refuse. Whichever project it is for, it can stop DSH.
	refused *discover.Plugin
}

func (in *Inspector) troublesOf(s *discover.Stack) profileTroubles {
	found, known := in.profiles[s]
	if known {
		return found
	}
	found = profileTroubles{unreadable: in.unreadable(s), bridge: in.bridgeTrouble(s), twins: twins(s)}
	if i := slices.IndexFunc(s.Rows, func(r *discover.Plugin) bool { return in.mistake(r) != "" }); i >= 0 {
		found.refused = s.Rows[i]
	}
	in.profiles[s] = found
	return found
}

// Inspect starts to judge a picture of DSH's files.
func Inspect(pic *rows.Picture, trials *Trials) *Inspector {
	return &Inspector{
		picture: pic, trials: trials, loaded: loadedOrigins(pic.Store),
		missing: map[string]bool{}, profiles: map[*discover.Stack]profileTroubles{},
	}
}

// Connections tells how a project stands in each profile that should have it, or has it.
func (in *Inspector) Connections(p store.Project) []Connection {
	all := []Connection{}
	for _, s := range in.profilesFor(p) {
		c := in.diagnose(p, s)
		c.Home, c.Profile = s.Home, s.Profile
		if c.Remedy != "" {
			c.RemedyLabel = i18n.Message{Key: "dsh.remedy." + string(c.Remedy)}
		}
		all = append(all, *c)
	}
	if len(all) == 0 { // Every profile that was chosen for it has gone.
		gone := &Connection{Home: in.picture.Chosen()[0].Path, Profile: p.Profiles[0], State: Missing}
		all = append(all, *gone.because(fault.New("dsh_profile_unknown", "profile", gone.Profile)))
	}
	return all
}

// profilesFor lists the profiles that should have a project, or that still have its row.
func (in *Inspector) profilesFor(p store.Project) (stacks []*discover.Stack) {
	for _, home := range in.picture.Chosen() {
		if len(p.Profiles) == 0 && len(home.Profiles) == 0 {
			stacks = append(stacks, in.picture.Stack(home.Path, ""))
			continue
		}
		for _, s := range in.picture.Stacks([]discover.Home{home}) {
			exists := slices.Contains(home.Profiles, s.Profile)
			hasItsRow := in.picture.OurRow(s, rows.DirectID(p.Slug)) != nil
			if slices.Contains(p.Profiles, s.Profile) || exists && (len(p.Profiles) == 0 || hasItsRow) {
				stacks = append(stacks, s)
			}
		}
	}
	return stacks
}

// diagnose names the first thing that stands between DSH and the project.
func (in *Inspector) diagnose(p store.Project, s *discover.Stack) *Connection {
	profile := in.troublesOf(s)
	if c := cmp.Or(profile.unreadable, in.leftOver(p, s)); c != nil {
		return c
	}
	other := in.picture.WorkingForeign(p.Root, s)
	if p.Paused && other != nil {
		return inFile(Foreign, "", other.Layer).saying(i18n.M("dsh.state.foreign.paused")).fine()
	}
	if p.Paused {
		return &Connection{State: Paused, OK: true, Summary: i18n.M("dsh.state.paused")}
	}
	if profile.refused != nil {
		return in.explainRefusal(p, s, profile.refused)
	}
	r := in.picture.OurRow(s, rows.IDOf(p))
	if c := doubled(s, r); c != nil {
		return c
	}
	if other != nil {
		c := foreign(other)
		return cmp.Or(profile.twins, in.failedTrial(other, c.Remedy), c.fine())
	}
	if r == nil {
		return in.explainAbsence(p, s)
	}
	return cmp.Or(in.serverTrouble(p, r), profile.bridge, profile.twins, in.knownUse(p, r))
}

// unreadable finds a file of the profile that cannot be read.
func (in *Inspector) unreadable(s *discover.Stack) *Connection {
	for _, home := range in.picture.Chosen() {
		if home.Path == s.Home && !home.Exists && !home.Default {
			return (&Connection{State: Unreadable}).because(fault.New("dsh_home_missing", "path", home.Path))
		}
	}
	for _, l := range s.Layers {
		if l.Problem != nil {
			return inFile(Unreadable, in.fileRemedy(l), l).because(l.Problem)
		}
		if l.Exists && l.File.NoList && !l.Bundle {
			return inFile(Unreadable, RemedyMend, l)
		}
	}
	return nil
}

func (in *Inspector) fileRemedy(l *discover.Layer) Remedy {
	if good, _ := in.picture.LastGood(l); good != nil && l.Problem.Code == fault.DSHPatchInvalid {
		return RemedyRestore
	}
	return RemedyOpenFile
}

// leftOver finds a row for the project that is no longer wanted, but is still in its file.
func (in *Inspector) leftOver(p store.Project, s *discover.Stack) *Connection {
	ids := []string{rows.DirectID(p.Slug)}
	if p.Paused {
		ids = append(ids, rows.IDOf(p))
	}
	meantToBeOff := p.Paused || !p.InProfile(s.Profile)
	for _, id := range ids {
		r := in.picture.OurRow(s, id)
		switch {
		case r == nil || in.picture.Wanted(r):
		case !in.picture.Edited(r):
			return inRow(Pending, RemedyRetry, r)
		case meantToBeOff:
			return inRow(Edited, RemedyReset, r).saying(i18n.M("dsh.state.edited.kept"))
		}
	}
	return nil
}

func foreign(r *discover.Plugin) *Connection {
	if r.Removable() {
		return inRow(Foreign, RemedyAdopt, r)
	}
	return inRow(Foreign, "", r)
}

// explainAbsence says why a profile has no row for the project.
func (in *Inspector) explainAbsence(p store.Project, s *discover.Stack) *Connection {
	pic := in.picture
	l := pic.Layer(s.Home, "")
	if len(p.Profiles) > 0 {
		l = pic.Layer(s.Home, s.Profile)
	}
	stacks := pic.StacksWith(l)
	if other := pic.WorkingForeign(p.Root, stacks...); other != nil {
		return foreign(other).saying(i18n.M("dsh.state.foreign.elsewhere"))
	}
	wouldStay := func(r *discover.Plugin) bool { return !pic.Ours(r) || pic.Edited(r) }
	if rival := discover.Rival(stacks, pic.Render(rows.IDOf(p), p, l), wouldStay); rival != nil {
		return inFile(Clashing, RemedySwitch, rival.Layer)
	}
	if p.Entry == store.EntryDirect && pic.Aoci == "" {
		return inFile(ProgramMissing, RemedyInstallAoci, l).saying(i18n.M("dsh.state.program_missing.aoci"))
	}
	if rows.Unfinished(pic.Store) {
		return inFile(Missing, RemedyWrite, l).saying(i18n.M("dsh.state.missing.unwritten"))
	}
	return inFile(Missing, RemedyWrite, l)
}

// knownUse tells what is known of DSH's use of a sound row.
func (in *Inspector) knownUse(p store.Project, r *discover.Plugin) *Connection {
	origin := r.Config("env", rows.OriginVariable)
	loaded := in.loaded[digest.Short(origin)]
	c := inRow(Saved, "", r)
	switch {
	case in.picture.Edited(r):
		c = inRow(Edited, RemedyReset, r)
	case r.ID != rows.SharedID:
		c = inRow(Direct, "", r)
	case loaded && origin == discover.PatchPath(r.Layer.Home, ""):
		c = inRow(InUse, "", r).saying(i18n.M("dsh.state.in_use.some_profile"))
	case loaded:
		c = inRow(InUse, "", r)
	}
	if origin != "" {
		c.LastCall = lastCall(in.picture.Store, origin, p.Slug)
	}
	return c.fine()
}
