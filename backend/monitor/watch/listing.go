package watch

import (
	"context"
	"errors"
	"hash/fnv"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/paths"
)

// Git is ended after this long, so that a drive that comes back to life is listed afresh.
const listPatience = 2 * time.Minute

// relist watches the tree afresh, and counts by their dates the edits that no event told of.
// Its error says that events cannot be had; the counting is then all the polling there is.
func (t *tree) relist(ctx context.Context) error {
	// A drive that is unplugged or hung stops us here, where we start no process and hold up nobody.
	t.locate()
	if _, err := os.Stat(t.root); err != nil {
		t.setAway(true)
		return err
	}
	endTurn, err := t.watcher.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer endTurn()
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()

	ignored, err := t.listIgnored(ctx)
	if err == nil && !paths.IsDir(t.gitDir) {
		t.gitDir, err = t.repo().Dir(ctx)
	}
	t.setAway(err != nil)
	if err != nil {
		return err
	}
	// In one step, so that the events of a busy ignored folder never count meanwhile.
	t.mu.Lock()
	t.ignored = ignored
	t.mu.Unlock()
	// Watch first, so that nothing falls between the listing and the first event.
	err = errors.Join(t.watchFolders(), t.countByDate(ctx))
	t.lookAtGit()
	return err
}

// setAway notes when the folder has gone or is back, which a check should say.
func (t *tree) setAway(away bool) {
	if away != t.away {
		t.away = away
		t.edits.touch(time.Now())
	}
}

func (t *tree) listIgnored(ctx context.Context) (map[string]bool, error) {
	names, err := t.repo().IgnoredTree(ctx)
	if err == nil && len(names) > 0 {
		// Git also lists a folder that merely holds nothing but ignored files so far.
		names, err = t.repo().Ignored(ctx, names)
	}
	ignored := map[string]bool{}
	for _, name := range names[:min(len(names), maxEdits)] {
		ignored[strings.TrimSuffix(name, "/")] = true
	}
	return ignored, err
}

// isRepository is true for the top of a submodule, a worktree or a clone, whose files aoci leaves out.
func isRepository(dir string) bool { return paths.Exists(filepath.Join(dir, ".git")) }

func (t *tree) watchFolders() error {
	// A renamed folder would go on reporting under its old name.
	t.dropFolders()
	release, err := t.source.cover(t.root)
	if err != nil {
		return err
	}
	// The old cover ends only now, so that a drive is not closed and opened again.
	t.releaseSource()
	t.releaseSource = release
	if !t.source.needsFolders() {
		return nil
	}
	// Without this watch, Git's moves are only seen later.
	_ = t.source.addFolder(t.absolute(".git"))
	return filepath.WalkDir(t.root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // What cannot be read cannot be edited by this person either.
		}
		t.mu.Lock()
		skip := t.passedOver(relative(t.root, dir))
		t.mu.Unlock()
		if skip || dir != t.root && isRepository(dir) {
			return fs.SkipDir
		}
		err = t.source.addFolder(dir)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

// countByDate counts the files that are newer than the last check, and notices when files have come or gone.
func (t *tree) countByDate(ctx context.Context) error {
	files, err := t.repo().Files(ctx)
	if err != nil {
		return err
	}
	from := t.edits.countedFrom()
	namesHash := uint64(1) // Zero means "never listed".
	for _, name := range files {
		info, err := os.Lstat(t.absolute(name))
		if err == nil && info.IsDir() && isRepository(t.absolute(name)) {
			t.ignore(strings.TrimSuffix(name, "/"))
		}
		if err != nil || info.IsDir() {
			continue
		}
		// Added up, because Git lists a file in another place once it is staged.
		sum := fnv.New64a()
		_, _ = sum.Write([]byte(name))
		namesHash += sum.Sum64()

		at := info.ModTime()
		// A date in the future would count for ever.
		if !at.After(from) || at.After(time.Now()) {
			continue
		}
		if isIndexFile(name) || isTeamNote(name) {
			t.edits.touch(at)
		} else {
			t.edits.note(name, edit{at: at}, true)
		}
	}
	if t.namesHash == 0 {
		t.noticeRemovals(files)
	} else if t.namesHash != namesHash {
		t.edits.touch(time.Now())
	}
	t.namesHash = namesHash
	return nil
}

// noticeRemovals is for the first listing, which has no earlier one to differ from. A file that was
// deleted or renamed while we were not running has left nothing but a new date on its folder.
func (t *tree) noticeRemovals(files []string) {
	// A folder may have nothing left in it but ignored files.
	t.mu.Lock()
	names := slices.AppendSeq(files, maps.Keys(t.ignored))
	t.mu.Unlock()
	from := t.edits.countedFrom()
	// Every check writes in aoci's folder.
	seen := map[string]bool{aoci.StateDir: true}
	for _, name := range names {
		for folder := path.Dir(name); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			info, err := os.Stat(t.absolute(folder))
			if err == nil && info.ModTime().After(from) && !info.ModTime().After(time.Now()) {
				t.edits.touch(info.ModTime())
			}
		}
	}
}
