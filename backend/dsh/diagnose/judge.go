package diagnose

import (
	"reflect"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// explainRefusal names a row that DSH would refuse, with what can be done about it from this project.
func (in *Inspector) explainRefusal(p store.Project, s *discover.Stack, refused *discover.Plugin) *Connection {
	remedy := RemedyOpenFile
	if in.picture.Ours(refused) {
		if c := switchedOff(refused); c != nil {
			return c
		}
		remedy = RemedyReset
	} else if refused.Removable() && slices.Contains(in.picture.Foreign(p.Root, s), refused) {
		remedy = RemedyAdopt
	}
	return inRow(Invalid, remedy, refused).because(invalidRow(refused, in.mistake(refused)))
}

// mistake names the wrong key of a row that is ours or runs a tool server, or gives "".
func (in *Inspector) mistake(r *discover.Plugin) string {
	ours := in.picture.Ours(r)
	switch {
	case r.Disabled(): // DSH does not look at it.
	case ours && r.ID == rows.BridgeID:
		return bridgeMistake(r, in.picture.Base(r))
	case ours || r.ServesAoci() || runsToolServer(r):
		return r.Mistake()
	}
	return ""
}

// runsToolServer also takes in a row of the person's in which the client's name is misspelled.
func runsToolServer(r *discover.Plugin) bool {
	return r.Config("transport") == "stdio" && (r.Module() == discover.MCPClient || !r.Layer.Bundle)
}

// bridgeMistake names the key that keeps the bridge from working. base is the row as we wrote it.
func bridgeMistake(r *discover.Plugin, base patch.Map) string {
	switch {
	case r.Module() != patch.Lookup[string](base, "name"):
		return "name"
	case r.Config("dataDir") != patch.Lookup[string](base, "config", "dataDir"):
		return "dataDir"
	case r.Config("program") != patch.Lookup[string](base, "config", "program"):
		return "program"
	case !reflect.DeepEqual(r.Value["disabled"], base["disabled"]) && patch.IsScripted(r.Value["disabled"]):
		return "disabled" // A slip in the guard switches the bridge off, or stops DSH.
	}
	return ""
}

func invalidRow(r *discover.Plugin, key string) *fault.Error {
	return fault.New("dsh_row_invalid", "id", r.ID, "path", r.Layer.Path, "key", key)
}

// switchedOff finds what disables or replaces a row of ours.
func switchedOff(r *discover.Plugin) *Connection {
	for _, o := range slices.Backward(r.Overrides) {
		if r.Disabled() && discover.Truthy(o.Value["disabled"]) {
			return inRow(Disabled, RemedyReset, r).at(o.Layer)
		}
	}
	if r.Disabled() {
		return inRow(Disabled, RemedyReset, r)
	}
	for _, o := range slices.Backward(r.Overrides) {
		if patch.IsScripted(o.Value["disabled"]) || o.Value["config"] != nil {
			return inRow(Overridden, RemedyReset, r).at(o.Layer)
		}
	}
	return nil
}

// doubled finds another row that has the id or the server name of ours. r may be nil.
func doubled(s *discover.Stack, r *discover.Plugin) *Connection {
	if r == nil {
		return nil
	}
	isOther := func(other *discover.Plugin) bool { return other != r }
	if rival := discover.Rival([]*discover.Stack{s}, r.Value, isOther); rival != nil {
		return inRow(Clashing, RemedyReset, r).at(rival.Layer).saying(i18n.M("dsh.state.clashing.twice"))
	}
	return nil
}

// twins finds two rows with one id. Whoever they belong to, they stop DSH.
func twins(s *discover.Stack) *Connection {
	seen := map[string]bool{}
	for _, r := range s.Rows {
		if r.ID == "" || r.Grouped {
			continue
		}
		if seen[r.ID] {
			return inRow(Invalid, RemedyOpenFile, r).because(fault.New("dsh_row_twice", "id", r.ID, "path", r.Layer.Path))
		}
		seen[r.ID] = true
	}
	return nil
}

// serverTrouble finds what keeps our row from giving DSH the project's tools.
func (in *Inspector) serverTrouble(p store.Project, r *discover.Plugin) *Connection {
	if c := switchedOff(r); c != nil {
		return c
	}
	if in.programMissing(r.Config("command")) {
		return inRow(ProgramMissing, in.programRemedy(r), r)
	}
	if r.ID == rows.SharedID && (in.picture.Aoci == "" || in.programMissing(in.picture.Aoci)) {
		return inRow(ProgramMissing, RemedyInstallAoci, r).saying(i18n.M("dsh.state.program_missing.aoci"))
	}
	remedy := Remedy("")
	if in.picture.Edited(r) {
		remedy = RemedyReset
		if in.leadsElsewhere(p, r) {
			return inRow(Failing, remedy, r).saying(i18n.M("dsh.state.failing.elsewhere"))
		}
		// The bridge tells the tools apart by this name, and could no longer keep a conversation to its project.
		if in.picture.Settings.Bridge && r.Config("serverName") != patch.Lookup[string](in.picture.Base(r), "config", "serverName") {
			return inRow(Failing, remedy, r).saying(i18n.M("dsh.state.failing.renamed"))
		}
	}
	return in.failedTrial(r, remedy)
}

func (in *Inspector) leadsElsewhere(p store.Project, r *discover.Plugin) bool {
	if r.ID == rows.SharedID {
		dataDir := r.Config("env", rows.HomeVariable)
		return dataDir != "" && !discover.SamePlace(dataDir, in.picture.DataDir())
	}
	repository := r.Repository()
	return repository != "" && !paths.Same(repository, paths.Resolve(p.Root))
}

func (in *Inspector) failedTrial(r *discover.Plugin, remedy Remedy) *Connection {
	if problem := in.trials.last(r).problem; problem != nil {
		return inRow(Failing, remedy, r).because(problem)
	}
	return nil
}

func (in *Inspector) programMissing(command string) bool {
	if _, known := in.missing[command]; !known {
		in.missing[command] = discover.ProgramMissing(command)
	}
	return in.missing[command]
}

func (in *Inspector) programRemedy(r *discover.Plugin) Remedy {
	command, aoci := r.Config("command"), in.picture.Aoci
	switch {
	case command != patch.Lookup[string](in.picture.Base(r), "config", "command"):
		return RemedyReset
	case r.ID != rows.SharedID && (aoci == "" || command == aoci):
		return RemedyInstallAoci
	}
	return RemedyWrite // The program has moved.
}

// bridgeTrouble finds what keeps a profile from loading the bridge, if that is switched on.
func (in *Inspector) bridgeTrouble(s *discover.Stack) *Connection {
	if !in.picture.Settings.Bridge {
		return nil
	}
	r := in.picture.OurRow(s, rows.BridgeID)
	if others := s.WithID(rows.BridgeID); r == nil && len(others) > 0 {
		l := others[0].Layer
		return inFile(Clashing, RemedyOpenFile, l).because(fault.New("dsh_row_clash", "id", rows.BridgeID, "path", l.Path))
	}
	if r == nil || !paths.Exists(in.picture.BridgePath()) {
		return inFile(Missing, RemedyWrite, in.picture.Layer(s.Home, "")).saying(i18n.M("dsh.state.missing.bridge"))
	}
	if c := switchedOff(r); c != nil {
		return c.saying(i18n.M("dsh.state.disabled.bridge"))
	}
	return doubled(s, r)
}

// BridgeLoads reports whether any profile of the chosen homes would start, and load the bridge.
func (in *Inspector) BridgeLoads() bool {
	return slices.ContainsFunc(in.picture.Stacks(in.picture.Chosen()), func(s *discover.Stack) bool {
		return in.troublesOf(s) == profileTroubles{}
	})
}
