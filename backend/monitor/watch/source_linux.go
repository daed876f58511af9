package watch

import (
	"errors"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// On these file systems inotify misses what other machines write.
var remoteFileSystems = []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.V9FS_MAGIC}

// inotify is one instance for all repositories, since a user may have only 128.
type inotify struct {
	watcher *fsnotify.Watcher
	covers  *covers
	// err is why there is no watcher.
	err error
}

func newSource(emit func(event)) source {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return inotify{err: err}
	}
	covered := &covers{}
	go func() {
		for e := range watcher.Events {
			if e.Op != fsnotify.Chmod {
				emit(event{path: e.Name, created: e.Has(fsnotify.Create)})
			}
		}
	}()
	go func() {
		for err := range watcher.Errors {
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				covered.reportLoss(emit)
			}
		}
	}()
	return inotify{watcher: watcher, covers: covered}
}

func (s inotify) cover(root string) (release func(), err error) {
	if s.err != nil {
		return nil, s.err
	}
	var volume unix.Statfs_t
	if unix.Statfs(root, &volume) == nil && slices.Contains(remoteFileSystems, uint32(volume.Type)) {
		return nil, errors.ErrUnsupported
	}
	s.covers.add(root)
	return func() { s.covers.remove(root) }, nil
}

func (inotify) needsFolders() bool { return true }

func (s inotify) addFolder(dir string) error { return s.watcher.Add(dir) }

func (s inotify) dropFolders(dir string, spared func(string) bool) {
	if s.err != nil {
		return
	}
	for _, watched := range s.watcher.WatchList() {
		if (watched == dir || strings.HasPrefix(watched, dir+"/")) && !spared(watched) {
			_ = s.watcher.Remove(watched)
		}
	}
}

func (s inotify) close() {
	if s.err == nil {
		_ = s.watcher.Close()
	}
}
