package repair

import (
	"context"
	"os"
	"path"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Orphan is an entry whose file is gone.
type Orphan struct {
	Path string `json:"path"`
	// RenamedTo names a new file that looks like this one. Such an entry is left for the model.
	RenamedTo string `json:"renamed_to,omitempty"`
}

// Orphans previews RemoveOrphans, from the last check.
func (s *Service) Orphans(p store.Project) ([]Orphan, error) {
	evidence, err := s.history.Last(p)
	return orphansOf(index.At(p.Root), evidence.Drift), err
}

// RemoveOrphans removes the entries of the given deleted files, which cannot be written again
// without the model. The index is backed up first.
func (s *Service) RemoveOrphans(ctx context.Context, p store.Project, deleted []string) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		now, err := s.checkAtRest(ctx, p)
		if err != nil {
			return err
		}
		files := index.At(p.Root)
		orphans := orphansOf(files, now.Evidence.Drift)
		for _, file := range deleted {
			if !slices.Contains(orphans, Orphan{Path: file}) {
				return fault.New("review_outdated")
			}
		}
		version, err := files.Version()
		if err != nil {
			return err
		}
		if err := s.gate.Backups(p.Root).Put(version); err != nil {
			return err
		}
		return s.removeEntries(ctx, p.Root, deleted)
	})
}

// removeEntries uses one aoci for all the files, since starting it takes far longer than a removal.
func (s *Service) removeEntries(ctx context.Context, root string, deleted []string) error {
	session, err := s.gate.Open(ctx, root)
	if err != nil {
		return err
	}
	defer session.Close()
	for i, file := range deleted {
		progress.Report(ctx, progress.Update{Step: i18n.M("step.removing_entries"), Done: int64(i), Total: int64(len(deleted))})
		if err := session.RemoveEntry(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

func orphansOf(files index.Files, drift state.Drift) []Orphan {
	orphans := []Orphan{}
	if len(drift.Removed) == 0 {
		return orphans
	}
	baseline, _ := files.Baseline()
	added := newFilesOf(files, drift.Added)
	for _, file := range drift.Removed {
		if !state.IsTable(file) {
			orphans = append(orphans, Orphan{Path: file, RenamedTo: added.resembling(file, baseline[file])})
		}
	}
	return orphans
}

// newFiles finds the new file that a deleted one may have become. It errs towards a rename,
// since a wrong guess only leaves an entry for the model to remove.
type newFiles struct {
	byHash, byName  map[string]string
	byFolderAndType map[[2]string][]sizedFile
}

type sizedFile struct {
	path string
	size int64
}

func folderAndType(file string) [2]string { return [2]string{path.Dir(file), path.Ext(file)} }

func newFilesOf(files index.Files, added []string) newFiles {
	n := newFiles{byHash: map[string]string{}, byName: map[string]string{}, byFolderAndType: map[[2]string][]sizedFile{}}
	for _, file := range added {
		info, err := os.Lstat(files.Path(file))
		if err != nil || !paths.IsFile(info) {
			continue
		}
		if hash, err := digest.File(files.Path(file)); err == nil {
			n.byHash[hash] = file
		}
		n.byName[path.Base(file)] = file
		kind := folderAndType(file)
		n.byFolderAndType[kind] = append(n.byFolderAndType[kind], sizedFile{path: file, size: info.Size()})
	}
	return n
}

func (n newFiles) resembling(file string, old index.Baselined) string {
	if same := n.byHash[old.SHA256]; same != "" {
		return same
	}
	if moved := n.byName[path.Base(file)]; moved != "" {
		return moved
	}
	for _, neighbour := range n.byFolderAndType[folderAndType(file)] {
		// Within a quarter of the same size.
		if 4*min(neighbour.size, old.Size) >= 3*max(neighbour.size, old.Size) {
			return neighbour.path
		}
	}
	return ""
}
