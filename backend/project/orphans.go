package project

import (
	"context"
	"os"
	"path"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/digest"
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
	evidence, err := s.lastEvidence(p)
	return orphansOf(disk{p.Root}, evidence.Drift), err
}

// RemoveOrphans removes the entries of the given deleted files, which cannot be written again
// without the model. The index is backed up first.
func (s *Service) RemoveOrphans(ctx context.Context, p store.Project, files []string) (state.Status, error) {
	return s.mend(ctx, p, func(repo aoci.Repo) error {
		_, evidence, err := s.checkBeforeMending(ctx, p)
		if err != nil {
			return err
		}
		d := disk{p.Root}
		orphans := orphansOf(d, evidence.Drift)
		for _, file := range files {
			if !slices.Contains(orphans, Orphan{Path: file}) {
				return fault.New("review_outdated")
			}
		}
		index, err := d.index()
		if err != nil {
			return err
		}
		if err := s.soundShelf(p.Root).put(index); err != nil {
			return err
		}
		for i, file := range files {
			progress.Report(ctx, progress.Update{Step: i18n.M("step.removing_entries"), Done: int64(i), Total: int64(len(files))})
			if err := repo.RemoveEntry(ctx, file); err != nil {
				return err
			}
		}
		return nil
	})
}

func orphansOf(d disk, drift state.Drift) []Orphan {
	orphans := []Orphan{}
	if len(drift.Removed) == 0 {
		return orphans
	}
	baseline, added := d.baseline(), newFilesOf(d, drift.Added)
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

func newFilesOf(d disk, added []string) newFiles {
	n := newFiles{map[string]string{}, map[string]string{}, map[[2]string][]sizedFile{}}
	for _, file := range added {
		if info, err := os.Lstat(d.path(file)); err == nil && info.Mode().IsRegular() {
			if sum, err := digest.File(d.path(file)); err == nil {
				n.byHash[sum] = file
			}
			n.byName[path.Base(file)] = file
			n.byFolderAndType[folderAndType(file)] = append(n.byFolderAndType[folderAndType(file)], sizedFile{file, info.Size()})
		}
	}
	return n
}

func (n newFiles) resembling(file string, old baselined) string {
	if same := n.byHash[old.SHA256]; same != "" {
		return same
	}
	if moved := n.byName[path.Base(file)]; moved != "" {
		return moved
	}
	for _, neighbour := range n.byFolderAndType[folderAndType(file)] {
		if 4*min(neighbour.size, old.Size) >= 3*max(neighbour.size, old.Size) {
			return neighbour.path
		}
	}
	return ""
}
