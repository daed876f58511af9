package rows

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
)

const (
	lockPatience = 8 * time.Second
	// A younger lock may be one whose holder has not written its id yet.
	staleAfter = 2 * time.Second
)

// lockProfile takes the lock under which DSH saves its settings into a profile's patch file:
// a file, created exclusively, that holds the process id. The home patch has no such writer.
func lockProfile(ctx context.Context, dir string) (unlock func(), err error) {
	if filepath.Base(filepath.Dir(dir)) != "profiles" || !paths.IsDir(dir) {
		return func() {}, nil
	}
	path := filepath.Join(dir, "package.json.lock")
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); {
		lock, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, _ = fmt.Fprintln(lock, os.Getpid())
			_ = lock.Close()
			return func() {
				if os.Remove(path) != nil {
					_ = atomicfile.Remove(path) // An antivirus program may be reading it.
				}
			}, nil
		}
		// Windows denies access to a file that is being deleted.
		if !errors.Is(err, fs.ErrExist) && (runtime.GOOS != "windows" || !errors.Is(err, fs.ErrPermission)) {
			return nil, err
		}
		if abandoned(path) {
			_ = os.Remove(path)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil, fault.New("dsh_profile_locked", "path", path)
}

// abandoned reports whether a lock's holder has died. Left there, it would stop DSH from saving too.
func abandoned(path string) bool {
	data, readErr := os.ReadFile(path)
	info, err := os.Stat(path)
	if readErr != nil || err != nil || time.Since(info.ModTime()) < staleAfter {
		return false
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
	return len(data) == 0 || err == nil && !running(pid)
}

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
