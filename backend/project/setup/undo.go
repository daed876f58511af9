package setup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/lazy"
)

// What aoci keeps in its folder. Any other name there is taken for the person's.
var (
	ownFiles = []string{
		".gitignore", "config.json", "baseline.json", "database-baseline.json", "curation.json",
		"ledger.jsonl", "reports.jsonl", "lock", "panel.json",
	}
	ownFolders = []string{"transactions", "verify_history", "drafts", "database", "governance", "onboarding", "scope-change"}
	// The copy that aoci takes of AGENTS.md is named by the time, and perhaps by a hash.
	agentsBackupName = lazy.Regexp(`^AGENTS\.md\.backup\.\d{8}_\d{6}(\.[0-9a-f]+)?$`)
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

// Undo takes out what the set-up added. It keeps what was there before, and what the person has added since.
func (s *Service) Undo(ctx context.Context, root string) error {
	return s.gate.Hold(ctx, root, func() error {
		// An agent may have written the first entry while we waited for the gate.
		if !s.CanUndo(root) {
			return fault.New("setup_not_undoable")
		}
		j, _ := s.journalOf(root)
		files := index.At(root)
		if err := putLinkBack(files, j); err != nil {
			return err
		}
		// Until the person's text is back, aoci's copy of it is worth keeping.
		if err := restoreAgents(files, j.Agents); err != nil {
			return err
		}
		added := append(newAgentsBackups(files, j), aoci.CodeFile, aoci.MetaFile, aoci.RootFile)
		if j.WroteAttributes && HasOnlyOurAttributes(files) {
			added = append(added, AttributesFile)
		}
		return errors.Join(removeAll(files, added), clearStateFolder(files, j))
	})
}

// restoreAgents takes aoci's block out of AGENTS.md. original is nil if there was no such file.
func restoreAgents(files index.Files, original []byte) error {
	current := files.Bytes(aoci.AgentsFile)
	switch {
	case !aociBlock().Match(current), files.IsLink(aoci.AgentsFile):
		return nil
	case !SameOwnText(current, original):
		return files.Put(aoci.AgentsFile, withoutAociBlock(current))
	case original == nil:
		return files.Remove(aoci.AgentsFile)
	}
	return files.Put(aoci.AgentsFile, original)
}

// newAgentsBackups names the copies that our init took, as long as nobody has written in them.
func newAgentsBackups(files index.Files, j journal) []string {
	return slices.DeleteFunc(agentsBackups(files.Path(".")), func(name string) bool {
		return slices.Contains(j.AgentsBackups, name) || !isCopyOfAgents(files, name, j)
	})
}

func isCopyOfAgents(files index.Files, name string, j journal) bool {
	return agentsBackupName().MatchString(path.Base(name)) && bytes.Equal(files.Bytes(name), j.Agents)
}

// clearStateFolder removes what aoci has made in its folder, and the folder too if that was all.
func clearStateFolder(files index.Files, j journal) error {
	var failures error
	// Backwards, a folder comes after all that it holds.
	for _, name := range slices.Backward(inStateFolder(files)) {
		info, err := os.Lstat(files.Path(name))
		switch {
		case err != nil, slices.Contains(j.InStateFolder, name):
		case info.IsDir():
			_ = os.Remove(files.Path(name)) // It stays if it holds something of the person's.
		case isAocisOwn(name), isCopyOfAgents(files, name, j):
			failures = errors.Join(failures, files.Remove(name))
		}
	}
	return failures
}

func isAocisOwn(name string) bool {
	first, _, isDeeper := strings.Cut(strings.TrimPrefix(name, aoci.StateDir+"/"), "/")
	if isDeeper {
		return slices.Contains(ownFolders, first)
	}
	return slices.Contains(ownFiles, first)
}

// inStateFolder lists aoci's folder and all that lies in it, each folder before its contents.
func inStateFolder(files index.Files) (names []string) {
	if files.IsLink(aoci.StateDir) {
		return nil
	}
	_ = fs.WalkDir(os.DirFS(files.Path(".")), aoci.StateDir, func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func removeAll(files index.Files, names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, files.Remove(name))
	}
	return err
}
