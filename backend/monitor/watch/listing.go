package watch

import (
	"context"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/platform/paths"
)

// A drive that has stopped answering must not keep the other repositories from their turn for good.
const listPatience = 2 * time.Minute

// relist watches the tree afresh, and counts by their dates the edits that no event told of.
// Its error says that events cannot be had; the counting is then all the polling there is.
func (t *tree) relist(ctx context.Context) error {
	t.watcher.turn.Lock()
	defer t.watcher.turn.Unlock()
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	ignored, err := t.listIgnored(ctx)
	if away := err != nil; away != t.away {
		// The folder has gone or is back, which a check should say.
		t.away = away
		t.edits.touch(time.Now())
	}
	if err != nil {
		return err
	}
	// In one step, so that the events of a busy ignored folder never count meanwhile.
	t.mu.Lock()
	t.ignored = ignored
	t.mu.Unlock()
	// Watch first, so that nothing falls between the listing and the first event.
	return errors.Join(t.watchFolders(), t.countByDate(ctx))
}

func (t *tree) listIgnored(ctx context.Context) (map[string]bool, error) {
	// A drive can stay unplugged for weeks, and that should start no process.
	if _, err := os.Stat(t.root); err != nil {
		return nil, err
	}
	names, err := t.repo.IgnoredTree(ctx)
	if err == nil && len(names) > 0 {
		// Git also lists a folder that merely holds nothing but ignored files so far.
		names, err = t.repo.Ignored(ctx, names)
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
	t.unwatch()
	if err := t.source.cover(t.root); err != nil || !t.source.needsFolders() {
		return err
	}
	return filepath.WalkDir(t.root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil // What cannot be read cannot be edited by this person either.
		}
		t.mu.Lock()
		skip := t.passedOver(t.relative(dir))
		t.mu.Unlock()
		if skip || dir != t.root && isRepository(dir) {
			return fs.SkipDir
		}
		if err := t.source.addFolder(dir); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	})
}

func (t *tree) countByDate(ctx context.Context) error {
	files, err := t.repo.Files(ctx)
	if err != nil {
		return err
	}
	from, names := t.edits.countedFrom(), uint64(1)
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
		names += sum.Sum64()
		// A date in the future would count for ever.
		switch at := info.ModTime(); {
		case !at.After(from) || at.After(time.Now()):
		case isIndexFile(name):
			t.edits.touch(at)
		default:
			t.edits.note(name, edit{at: at}, true)
		}
	}
	if t.names != 0 && t.names != names {
		t.edits.touch(time.Now())
	}
	t.names = names
	return nil
}
