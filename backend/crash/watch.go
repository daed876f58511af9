package crash

import (
	"context"
	"io"
	"time"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/store"
)

const (
	// After this many crashes within an hour, starting again is not going to help.
	mostCrashes = 4
	// The system frees a dead process's lock at about the moment that it closes its pipe.
	lockPatience = 10 * time.Second
)

// Watch waits until the resident ends, and runs the restart command if it crashed.
func Watch(s *store.Store, fromResident io.Reader, restart []string) error {
	if goodbye, _ := fromResident.Read(make([]byte, 1)); goodbye > 0 {
		return nil
	}
	logs := tracesOf(s)
	if !logs.crashed() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	unlock, err := filelock.Lock(ctx, s.LockPath(store.ResidentLock))
	if err != nil {
		return err // The person has started it again already.
	}
	if logs.recent()+1 < mostCrashes {
		unlock()
		return proc.Detach(proc.Command(self.Resident(), restart...))
	}
	defer unlock()
	path, err := logs.file()
	ignoreClicks := func(string) {}
	send(notify.New(ignoreClicks), leaveNotice(s, "crash.gave_up", path))
	return err
}
