package dsh

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// ChosenHomes lists the homes that get our rows. There is always at least one.
func (m *Manager) ChosenHomes() (chosen []string) {
	for _, home := range m.Homes() {
		if home.Chosen {
			chosen = append(chosen, home.Path)
		}
	}
	return chosen
}

// RefuseUnknownProfiles fails on the first name that none of the chosen homes offers.
func (m *Manager) RefuseUnknownProfiles(profiles []string) error {
	homes := m.Homes()
	for _, profile := range profiles {
		offersIt := func(home discover.Home) bool { return home.Chosen && slices.Contains(home.Offered(), profile) }
		if !slices.ContainsFunc(homes, offersIt) {
			return fault.New("dsh_profile_unknown", "profile", profile)
		}
	}
	return nil
}

// ToolRowIDs lists the ids of a profile's MCP clients and of our bridge, in any layer and whoever
// wrote them. A DSH that is started only for its model switches these off.
func (m *Manager) ToolRowIDs(home, profile string) (ids []string) {
	pic := m.look()
	for _, r := range pic.Stack(home, profile).Rows {
		offersTools := isForMCP(r) || r.ServesAoci() || pic.Ours(r) || r.ID == rows.BridgeID
		if offersTools && r.ID != "" && !slices.Contains(ids, r.ID) {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// MCPPluginsWithoutID lists the plugins of the profile's MCP rows that have no id, and so are not among ToolRowIDs.
func (m *Manager) MCPPluginsWithoutID(home, profile string) (plugins []string) {
	for _, r := range m.look().Stack(home, profile).Rows {
		if isForMCP(r) && r.ID == "" {
			plugins = append(plugins, r.Module())
		}
	}
	return plugins
}

func isForMCP(r *discover.Plugin) bool {
	return r.Module() == discover.MCPClient || r.Module() == discover.MCPManager
}

// NamesProgram reports whether a row that Withdraw would leave, in any DSH home, may run the program.
func (m *Manager) NamesProgram(path string) bool {
	isIt := func(word string) bool {
		if !filepath.IsAbs(word) {
			word, _ = exec.LookPath(word)
		}
		return word != "" && discover.SamePlace(word, path)
	}
	pic := m.look()
	for _, s := range pic.Stacks(pic.Homes) {
		for _, r := range s.Rows {
			wouldStay := !pic.Ours(r) || pic.Edited(r)
			command := r.Config("command")
			scripted := command == "" && r.ServesAoci() // An expression could give any path.
			if wouldStay && (scripted || isIt(command) || slices.ContainsFunc(r.Args(), isIt)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(pic.Layers, func(l *discover.Layer) bool {
		mentionsIt := bytes.Contains(l.Data, []byte(path)) || bytes.Contains(l.Data, []byte(filepath.ToSlash(path)))
		return l.Problem != nil && mentionsIt
	})
}

// Standing drops from a list of changes the rows and the skills that are no longer on disk.
func (m *Manager) Standing(changes []store.Change) []store.Change {
	pic := m.look()
	return slices.DeleteFunc(slices.Clone(changes), func(change store.Change) bool {
		isRow := change.Kind == store.ChangeRow || change.Kind == store.ChangeKeptRow
		return isRow && !pic.MayStand(change) || change.Kind == store.ChangeFile && rows.SkillIsGone(change.Target)
	})
}
