package setup

import (
	"context"
	"errors"
	"os"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
)

// CanUndo reports whether we set the repository up and no entry has been written since.
func (s *Service) CanUndo(root string) bool {
	j, _ := s.journalOf(root)
	if !j.Fresh {
		return false
	}
	// A volume that cannot be read just now may well hold entries.
	current, err := index.At(root).Version()
	if err != nil || !current.Blank() {
		return false
	}
	hasEntries := func(backup index.Backup) bool { return backup.Entries > 0 }
	return !slices.ContainsFunc(s.gate.Backups(root).List(), hasEntries)
}

// Undo takes out what the set-up added, and keeps whatever the person has added since.
func (s *Service) Undo(ctx context.Context, root string) error {
	return s.gate.Hold(ctx, root, func() error {
		// An agent may have written the first entry while we waited for the gate.
		if !s.CanUndo(root) {
			return fault.New("setup_not_undoable")
		}
		j, _ := s.journalOf(root)
		files := index.At(root)
		added := slices.DeleteFunc(agentsBackups(root), func(name string) bool { return slices.Contains(j.AgentsBackups, name) })
		added = append(added, aoci.CodeFile, aoci.MetaFile, aoci.RootFile)
		if j.WroteAttributes && string(files.Bytes(AttributesFile)) == Attributes {
			added = append(added, AttributesFile)
		}
		err := restoreAgents(files, j.Agents)
		for _, name := range added {
			err = errors.Join(err, files.Remove(name))
		}
		return errors.Join(err, os.RemoveAll(files.Path(aoci.StateDir)))
	})
}

// restoreAgents takes aoci's block out of AGENTS.md. original is nil if there was no such file.
func restoreAgents(files index.Files, original []byte) error {
	current := files.Bytes(aoci.AgentsFile)
	switch {
	case !aociBlock.Match(current):
		return nil
	case !SameOwnText(current, original):
		return files.Put(aoci.AgentsFile, withoutAociBlock(current))
	case original == nil:
		return files.Remove(aoci.AgentsFile)
	}
	return files.Put(aoci.AgentsFile, original)
}
