package search

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	format = 4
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
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	unlock, err := filelock.Lock(ctx, lockPath(s, key))
	if err != nil {
		return err
	}
	defer unlock()
	// There is a folder for each format that has been in use.
	folders, failure := fs.Glob(os.DirFS(s.Path(store.SearchFolder)), key+"-*")
	for _, name := range folders {
		failure = errors.Join(failure, os.RemoveAll(s.Path(store.SearchFolder, name)))
	}
	return failure
}

// Prune deletes the indexes that nobody has used for 30 days. Searching does this by itself.
func Prune(s *store.Store) error {
	folders, failure := os.ReadDir(s.Path(store.SearchFolder))
	if errors.Is(failure, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		info, err := folder.Info()
		if err != nil || time.Since(info.ModTime()) < keepUnused {
			continue
		}
		key, _, _ := strings.Cut(folder.Name(), "-")
		unlock, err := filelock.Try(lockPath(s, key))
		if unlock != nil {
			err = os.RemoveAll(s.Path(store.SearchFolder, folder.Name()))
			unlock()
		}
		failure = errors.Join(failure, err)
	}
	return failure
}
