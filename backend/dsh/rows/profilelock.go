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
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/wait"
)

const (
	lockPatience = 8 * time.Second
	// A younger lock that is empty may be one whose holder has not written its id yet.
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
		err := createWithOurID(path)
		if err == nil {
			return func() {
				if os.Remove(path) != nil {
					_ = atomicfile.Remove(path) // An antivirus program may be reading it.
				}
			}, nil
		}
		// Windows denies access to a file that is being deleted.
		isTaken := errors.Is(err, fs.ErrExist) || runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission)
		if !isTaken {
			return nil, err
		}
		removeIfAbandoned(path)
		if err := wait.For(ctx, 10*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return nil, fault.New("dsh_profile_locked", "path", path)
}

// removeIfAbandoned clears the lock of a holder that has died. As in DSH, it first takes a claim
// that is named after the lock's content, and looks again. Otherwise, of two who find the same dead
// holder, the slower could remove the lock that the faster has just taken.
func removeIfAbandoned(path string) {
	record, dead := abandoned(path)
	if !dead {
		return
	}
	claim := path + ".takeover-" + digest.Short(record)
	if createWithOurID(claim) != nil {
		if _, claimantDied := abandoned(claim); claimantDied {
			_ = os.Remove(claim)
		}
		return
	}
	defer func() { _ = os.Remove(claim) }()
	if now, stillDead := abandoned(path); stillDead && now == record {
		_ = os.Remove(path)
	}
}

// abandoned reads a lock, and reports whether its holder has died.
func abandoned(path string) (record string, dead bool) {
	data, readErr := os.ReadFile(path)
	info, err := os.Stat(path)
	if readErr != nil || err != nil {
		return "", false
	}
	if len(data) == 0 {
		return "", time.Since(info.ModTime()) > staleAfter
	}
	digits, complete := strings.CutSuffix(string(data), "\n")
	pid, err := strconv.Atoi(digits)
	return string(data), complete && err == nil && pid > 0 && !running(pid)
}

func createWithOurID(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(file, os.Getpid()) // Left empty, it is still a lock.
	_ = file.Close()
	return nil
}

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
