package release

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
	"aocitray/backend/swap"
)

// The program's folder may be shared, so its licence files get a folder of their own.
const licenceFolder = "aoci-licence"

// placement is what we did at one path, as kept in the list of changes.
type placement struct {
	target string
	// Hashes are the programs that we put there. A file with any other hash is somebody else's.
	Hashes []string `json:"hashes"`
	// Folders are those that we created, outermost first.
	Folders []string `json:"folders,omitempty"`
	// Displaced is where we keep the file that was there before ours.
	Displaced string `json:"displaced,omitempty"`
}

func (p placement) change() store.Change {
	data, _ := json.Marshal(p)
	return store.Change{Kind: store.ChangeAoci, Target: p.target, Data: data}
}

func (p placement) holdsOurs() bool {
	hash, err := digest.File(p.target)
	return err == nil && slices.Contains(p.Hashes, hash)
}

// holdsDisplaced reports whether a rollback has put a copy of the displaced file back.
func (p placement) holdsDisplaced() bool {
	hash, err := digest.File(p.Displaced)
	return err == nil && digest.Matches(p.target, hash)
}

func (m *Manager) placements() ([]placement, error) {
	changes, err := m.store.Changes.Read()
	var all []placement
	for _, change := range changes.OfKind(store.ChangeAoci) {
		p := placement{target: change.Target}
		_ = json.Unmarshal(change.Data, &p) // Without its data, nothing there counts as ours.
		all = append(all, p)
	}
	return all, err
}

// placementAt is what we have done at a path so far, which may be nothing.
func (m *Manager) placementAt(target string) (p placement, found bool, err error) {
	placed, err := m.placements()
	for _, p := range placed {
		if p.target == target {
			return p, true, err
		}
	}
	return placement{target: target}, false, err
}

// folder is where an install goes. Other tools' settings name that path, so it stays once chosen.
func (m *Manager) folder(r record) string {
	if r.Current == nil {
		return defaultFolder()
	}
	_, placedByUs, _ := m.placementAt(r.Current.Path)
	// The variable overrides our earlier choice, but not the person's choice of their own folder.
	overridden := os.Getenv("AOCI_TRAY_BIN_DIR") != "" && r.Current.Path != programIn(userFolder())
	if placedByUs && !overridden {
		return filepath.Dir(r.Current.Path)
	}
	return defaultFolder()
}

func defaultFolder() string {
	if folder := os.Getenv("AOCI_TRAY_BIN_DIR"); folder != "" {
		folder, _ = filepath.Abs(folder)
		return folder
	}
	return systemFolder()
}

// place copies the program at source to next.Path, with the licence files that lie beside it, and switches to it.
func (m *Manager) place(ctx context.Context, r record, next Installed, source string, replaceForeign bool) error {
	if digest.Matches(next.Path, next.SHA256) {
		return m.switchTo(ctx, r, next, nil)
	}
	before, _, err := m.placementAt(next.Path)
	if err != nil {
		return err
	}
	p := before
	foreign := paths.Exists(p.target) && !p.holdsOurs()
	if foreign && !replaceForeign {
		return fault.New(fault.AociForeign, "path", p.target)
	}
	displace := foreign && !p.holdsDisplaced()
	if displace {
		p.Displaced = p.target + ".before-" + time.Now().Format("20060102-150405.000")
	}
	// A rollback can put the person's own program here, and that does not make it ours to remove.
	ours := next.Vouch != VouchAdopted && source != before.Displaced
	if ours && !slices.Contains(p.Hashes, next.SHA256) {
		p.Hashes = append(slices.Clone(p.Hashes), next.SHA256)
	}
	newFolders := missingFolders(filepath.Dir(p.target))
	p.Folders = lists.SortedSet(p.Folders, newFolders)
	if err := m.store.Record(p.change()); err != nil {
		return err
	}

	file, err := stage(newFolders, source, next)
	if err != nil {
		err = explainRefusal(err, filepath.Dir(p.target))
		m.takeBack(p, before)
		return err
	}
	if displace {
		file.Aside = p.Displaced
	}
	if err := m.switchTo(ctx, r, next, &file); err != nil {
		m.takeBack(p, before)
		return err
	}
	return nil
}

// takeBack undoes a placement that failed, unless a journal still needs its files.
func (m *Manager) takeBack(failed, before placement) {
	r, _ := m.record.Read()
	switch {
	case r.Pending != nil:
	case before.Hashes == nil: // It was our first program there.
		_ = m.removeFiles(failed)
	default:
		_ = m.store.Record(before.change())
	}
}

// explainRefusal offers the person's own folder when another one cannot be made or written.
func explainRefusal(err error, folder string) error {
	forbidden := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	notMade := !paths.IsDir(folder) && fault.Code(err) != fault.DiskFull
	if (forbidden || notMade) && folder != userFolder() {
		return fault.Wrap(err, fault.AociFolderRefused, "path", folder, "other", userFolder())
	}
	return err
}

// stage makes the folders, and copies the program and its licence files beside its target.
func stage(newFolders []string, source string, next Installed) (swap.Replacement, error) {
	for _, dir := range newFolders {
		if err := crashpoint.Reach("mkdir " + dir); err != nil {
			return swap.Replacement{}, err
		}
		if err := makeFolder(dir); err != nil {
			return swap.Replacement{}, err
		}
	}
	folder := filepath.Dir(next.Path)
	// After a rollback the source lies in the folder itself, and the files beside it are not aoci's.
	if filepath.Dir(source) != folder {
		if err := copyLicences(filepath.Dir(source), filepath.Join(folder, licenceFolder)); err != nil {
			return swap.Replacement{}, err
		}
	}
	return swap.Stage(source, next.SHA256, next.Path)
}

func copyLicences(from, to string) error {
	for _, name := range licenceFiles {
		text, err := os.ReadFile(filepath.Join(from, name))
		if err == nil {
			err = atomicfile.Write(filepath.Join(to, name), text, 0o644)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// missingFolders lists dir and its parents as far as they do not exist, outermost first.
func missingFolders(dir string) []string {
	if paths.Exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}
