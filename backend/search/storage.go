package search

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const (
	// format rises whenever the files' layout, the making of terms or the rule for reading changes.
	// Versions of the program with different formats keep separate indexes, and pruning removes the older.
	format = 3
	// keepUnused is how long an index outlives its last query.
	keepUnused = 30 * 24 * time.Hour
)

func keyOf(root string) string {
	if runtime.GOOS == "windows" {
		root = strings.ToLower(root)
	}
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(root)))
}

func indexDir(s *store.Store, key string) string {
	return s.Path(store.SearchFolder, fmt.Sprintf("%s-%d", key, format))
}

func lockPath(s *store.Store, key string) string { return s.LockPath(store.SearchLock, key) }

func markUsed(dir string) {
	if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > time.Hour {
		_ = os.Chtimes(dir, time.Time{}, time.Now()) // At worst, the index is pruned and built again.
	}
}

// Forget deletes the index of the repository at root, which need not exist any more.
func Forget(s *store.Store, root string) error {
	const patience = 30 * time.Second
	key := keyOf(paths.Resolve(root))
	inMemory.dropIfUnused(indexDir(s, key))
	return removeIndexes(s, func(found string, _ time.Time) (func(), error) {
		if found != key {
			return nil, nil
		}
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return filelock.Lock(ctx, lockPath(s, key))
	})
}

// Prune deletes the indexes that nobody has used for 30 days. Searching does this by itself.
func Prune(s *store.Store) error {
	return removeIndexes(s, func(key string, used time.Time) (func(), error) {
		if time.Since(used) < keepUnused {
			return nil, nil
		}
		return filelock.Try(lockPath(s, key))
	})
}

// removeIndexes offers each index to claim, and deletes it if claim returns with its lock held.
func removeIndexes(s *store.Store, claim func(key string, used time.Time) (unlock func(), err error)) error {
	entries, failure := os.ReadDir(s.Path(store.SearchFolder))
	if errors.Is(failure, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		key, _, _ := strings.Cut(entry.Name(), "-")
		unlock, err := claim(key, info.ModTime())
		if unlock != nil {
			err = os.RemoveAll(filepath.Join(s.Path(store.SearchFolder), entry.Name()))
			unlock()
		}
		failure = errors.Join(failure, err)
	}
	return failure
}
