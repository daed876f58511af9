package release

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
	"aocitray/backend/swap"
)

// Remove takes away every aoci that we installed, with the folders that we made for it, and puts back a
// file that it displaced. A copy that we adopted stays, as do the paths in keep. No running aoci is ended.
func (m *Manager) Remove(ctx context.Context, keep ...string) error {
	_, err := m.withInstallLock(ctx, func(record, string) error {
		return m.withSwitchLock(ctx, func(record) error {
			placed, err := m.placements()
			if err != nil {
				return err
			}
			for _, p := range placed {
				if namedIn(keep, p.target) {
					continue
				}
				if err := m.removePlacement(p); err != nil {
					return err
				}
			}
			return os.RemoveAll(m.store.Path(store.DownloadsFolder, "aoci"))
		})
	})
	return err
}

// removePlacement drops a path from the record before its files go, so that a crash never looks like a virus scanner's work.
func (m *Manager) removePlacement(p placement) error {
	err := m.record.Update(func(r *record) {
		if r.Current != nil && r.Current.Path == p.target && slices.Contains(p.Hashes, r.Current.SHA256) {
			r.Current = nil
			r.Previous = nil
		}
		if r.Previous != nil && r.Previous.Path == p.target {
			r.Previous = nil
		}
	})
	if err != nil {
		return err
	}
	return m.removeFiles(p)
}

// removeFiles takes away what we put at a path, and puts back the file that was there before.
func (m *Manager) removeFiles(p placement) error {
	files := swap.Leftovers(p.target)
	if p.holdsOurs() {
		files = append(files, p.target)
	} else if p.holdsDisplaced() {
		files = append(files, p.Displaced)
	}
	for _, path := range files {
		if err := discard(path); err != nil {
			return err
		}
	}
	if p.Displaced != "" && paths.Exists(p.Displaced) && !paths.Exists(p.target) {
		if err := atomicfile.Rename(p.Displaced, p.target); err != nil {
			return err
		}
	}
	licences := filepath.Join(filepath.Dir(p.target), licenceFolder)
	if paths.IsDir(licences) {
		if err := os.RemoveAll(licences); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(p.Folders) {
		if paths.IsDir(dir) {
			_ = os.Remove(dir) // A folder that holds somebody's files stays.
		}
	}
	return m.store.Forget(p.change())
}

// discard deletes a program. Windows will not delete one that runs, but lets it move to the temporary folder.
func discard(path string) error {
	err := atomicfile.Remove(path)
	if fault.Code(err) != fault.FileLocked {
		return err
	}
	if os.Rename(path, filepath.Join(os.TempDir(), "aoci-removed-"+rand.Text()[:8])) != nil {
		return fault.Wrap(err, "aoci_in_use", "path", path)
	}
	return nil
}
