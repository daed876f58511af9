// Package atomicfile replaces files so that a crash leaves the old content or the new, whole.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/platform/crashpoint"
)

// Antivirus and search indexers hold a fresh file for a moment.
const lockPatience = 2 * time.Second

// MaxReadMiB is far more than any index or settings file takes.
const MaxReadMiB = 256

// The reasons for a RefusedError.
var (
	ErrReadOnly = errors.New("the file is read-only")
	ErrLocked   = errors.New("another program holds the file")
	ErrUnfit    = errors.New("the file is too large, or is a device or a pipe")
)

// RefusedError says why a file was left as it was.
type RefusedError struct {
	Path   string
	Reason error
}

func (e *RefusedError) Error() string { return e.Path + ": " + e.Reason.Error() }

func (e *RefusedError) Unwrap() error { return e.Reason }

// Write replaces the file at path, or creates it and its folders. A link stays a link and
// its target changes. An existing file keeps its mode and its access list; a read-only one is refused.
func Write(path string, data []byte, mode fs.FileMode) error {
	return WriteIf(path, data, mode, func() error { return nil })
}

// WriteIf is Write with a last look: check runs once the new content is on disk beside the
// file, just before the switch, and its error abandons the write.
func WriteIf(path string, data []byte, mode fs.FileMode, check func() error) error {
	return replace(path, mode, check, func(draft io.Writer) error {
		_, err := draft.Write(data)
		return err
	})
}

// Stream is Write for content that is too large to hold in memory.
func Stream(path string, mode fs.FileMode, content func(io.Writer) error) error {
	return replace(path, mode, func() error { return nil }, content)
}

func replace(path string, mode fs.FileMode, check func() error, content func(io.Writer) error) error {
	target := Target(path)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return &RefusedError{Path: path, Reason: ErrReadOnly}
		}
	}
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// A young draft may belong to a live writer.
	removeDrafts(target, time.Minute)
	draft, err := os.CreateTemp(dir, draftPattern(target))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	// The access list comes first, so that the new content is never open to more people than the old.
	err = copyAccessList(target, draft.Name())
	if err == nil {
		err = fill(draft, content, mode)
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	return Rename(draft.Name(), target)
}

func fill(draft *os.File, content func(io.Writer) error, mode fs.FileMode) error {
	if err := crashpoint.Reach("write " + draft.Name()); err != nil {
		return err
	}
	if err := content(draft); err != nil {
		return err
	}
	_ = draft.Chmod(mode) // FAT drives and some shares have no modes.
	return draft.Sync()
}

// Target follows path while it is a link, also to a file that does not exist yet.
func Target(path string) string {
	const maxLinks = 40
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
			next = filepath.Join(dir, next)
		}
		path = next
	}
	return path
}

// Rename moves a file over another, waiting out brief locks. It never deletes the target first.
func Rename(from, to string) error {
	if err := crashpoint.Reach("rename " + to); err != nil {
		return err
	}
	if err := waitOutLocks(to, func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	syncFolder(filepath.Dir(to))
	return nil
}

// Remove deletes a file, waiting out brief locks. A missing file is no error.
func Remove(path string) error {
	if err := crashpoint.Reach("remove " + path); err != nil {
		return err
	}
	err := waitOutLocks(path, func() error { return os.Remove(path) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Readable refuses what would fill our memory or never end: a cloned repository can hold a huge
// file, or a link to a device, under any name. A missing file is no error.
func Readable(path string) error {
	const endless = fs.ModeDevice | fs.ModeNamedPipe
	if info, err := os.Stat(path); err == nil && (info.Size() > MaxReadMiB<<20 || info.Mode()&endless != 0) {
		return &RefusedError{Path: path, Reason: ErrUnfit}
	}
	return nil
}

// Read is os.ReadFile for what is Readable. It waits out the moment in which another process replaces the file.
func Read(path string) (data []byte, err error) {
	if err := Readable(path); err != nil {
		return nil, err
	}
	err = waitOutLocks(path, func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// waitOutLocks tries again for as long as another program holds the file, up to lockPatience.
func waitOutLocks(path string, try func() error) error {
	deadline := time.Now().Add(lockPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := try()
		if !isLocked(err) {
			return err
		}
		if time.Now().After(deadline) {
			return &RefusedError{Path: path, Reason: fmt.Errorf("%w: %w", ErrLocked, err)}
		}
		time.Sleep(pause)
	}
}

func draftPattern(target string) string { return "." + filepath.Base(target) + ".aoci-tray-*" }

// RemoveDrafts clears what killed writers left beside a file, however young.
// The caller must hold a lock that keeps our other writers of it away.
func RemoveDrafts(path string) { removeDrafts(Target(path), 0) }

func removeDrafts(target string, age time.Duration) {
	dir := filepath.Dir(target)
	drafts, _ := fs.Glob(os.DirFS(dir), draftPattern(target))
	for _, name := range drafts {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) >= age {
			_ = os.Remove(path)
		}
	}
}
