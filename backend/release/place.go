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

// folder is where an install goes. Other tools' settings name that path, so it stays once chosen.
func (m *Manager) folder(r record) string {
	placed, _ := m.placements()
	if r.Current != nil && slices.ContainsFunc(placed, func(p placement) bool { return p.target == r.Current.Path }) &&
		(os.Getenv("AOCI_TRAY_BIN_DIR") == "" || r.Current.Path == programIn(userFolder())) {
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
	placed, err := m.placements()
	if err != nil {
		return err
	}
	p := placement{target: next.Path}
	if i := slices.IndexFunc(placed, func(p placement) bool { return p.target == next.Path }); i >= 0 {
		p = placed[i]
	}
	before := p
	foreign := paths.Exists(p.target) && !p.holdsOurs()
	if foreign && !replaceForeign {
		return fault.New("aoci_foreign", "path", p.target)
	}
	displace := foreign && !p.holdsDisplaced()
	if displace {
		p.Displaced = p.target + ".before-" + time.Now().Format("20060102-150405.000")
	}
	if next.Vouch != VouchAdopted && source != before.Displaced && !slices.Contains(p.Hashes, next.SHA256) {
		p.Hashes = append(slices.Clone(p.Hashes), next.SHA256)
	}
	missing := missingFolders(filepath.Dir(p.target))
	p.Folders = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Folders, missing))))
	if err := m.store.Record(p.change()); err != nil {
		return err
	}
	file, err := stage(missing, source, next)
	if err == nil {
		if displace {
			file.Aside = p.Displaced
		}
		err = m.switchTo(ctx, r, next, &file)
	}
	if now, _ := m.record.Read(); err != nil && now.Pending == nil {
		if before.Hashes == nil {
			_ = m.clear(p)
		} else {
			_ = m.store.Record(before.change())
		}
	}
	return err
}

func stage(missing []string, source string, next Installed) (file swap.File, err error) {
	folder := filepath.Dir(next.Path)
	defer func() {
		refused := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) ||
			err != nil && !paths.IsDir(folder) && fault.Code(err) != "disk_full"
		if refused && folder != userFolder() {
			err = fault.Wrap(err, "aoci_folder_refused", "path", folder, "other", userFolder())
		}
	}()
	for _, dir := range missing {
		if err := crashpoint.Reach("mkdir " + dir); err != nil {
			return file, err
		}
		if err := makeFolder(dir); err != nil {
			return file, err
		}
	}
	// After a rollback the source lies in the folder itself, and the files beside it are not aoci's.
	if filepath.Dir(source) != folder {
		if err := copyLicences(filepath.Dir(source), filepath.Join(folder, licenceFolder)); err != nil {
			return file, err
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
