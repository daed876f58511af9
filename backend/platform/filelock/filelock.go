// Package filelock gives locks that hold across our processes and end with their holder.
package filelock

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"aocitray/backend/platform/wait"
)

const retryEvery = 5 * time.Millisecond

// Lock waits for the lock at path.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for pause := retryEvery; ; pause = min(pause+time.Millisecond, 10*retryEvery) {
		unlock, err = Try(path)
		if unlock != nil || err != nil {
			return unlock, err
		}
		if err := wait.For(ctx, pause); err != nil {
			return nil, err
		}
	}
}

// Try takes the lock at path if it is free, and returns nil if it is held.
func Try(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if taken, err := lock.TryLock(); !taken {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Held reports whether someone holds the lock at path right now.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	return !free && err == nil
}
