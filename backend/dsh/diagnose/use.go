package diagnose

import (
	"crypto/rand"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"aocitray/backend/dsh/rows"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// A gateway that DSH started leaves marks: a lock while it runs, and the time of its last call.
const (
	useFolder    = "dsh-use"
	callInterval = 30 * time.Second
)

var (
	lastMarked sync.Map
	// marking is read-locked by each mark that is still being written.
	marking sync.RWMutex
)

// MarkLoaded says that DSH has loaded the shared row, until release is called or the process ends.
func MarkLoaded(s *store.Store) (release func()) {
	origin := os.Getenv(rows.OriginVariable)
	if origin == "" {
		return func() {}
	}
	path := s.Path(useFolder, rows.ShortHash(origin)+".loaded."+rand.Text())
	unlock, err := filelock.Try(path)
	if unlock == nil {
		slog.Warn("could not mark the gateway as loaded", "error", err)
		return func() {}
	}
	return func() {
		marking.Lock()
		defer marking.Unlock()
		unlock()
		_ = os.Remove(path)
	}
}

// MarkCall notes that DSH called a project's tools. It returns at once, and writes at most
// twice a minute.
func MarkCall(s *store.Store, slug string) {
	origin := os.Getenv(rows.OriginVariable)
	if origin == "" {
		return
	}
	path := callMark(s, origin, slug)
	last, marked := lastMarked.Load(path)
	tooSoon := marked && time.Since(last.(time.Time)) < callInterval
	if tooSoon || !marking.TryRLock() {
		return
	}
	lastMarked.Store(path, time.Now())
	go func() {
		defer marking.RUnlock()
		if err := atomicfile.Write(path, nil, 0o600); err != nil {
			slog.Warn("could not note a call", "project", slug, "error", err)
		}
	}()
}

// callMark names an empty file whose time is that of the last call.
func callMark(s *store.Store, origin, slug string) string {
	return s.Path(useFolder, rows.ShortHash(origin)+".call."+slug)
}

func lastCall(s *store.Store, origin, slug string) time.Time {
	info, err := os.Stat(callMark(s, origin, slug))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// loadedOrigins gives the short hashes of the patch files whose gateway is running, and clears
// the marks of gateways that were killed.
func loadedOrigins(s *store.Store) map[string]bool {
	loaded := map[string]bool{}
	entries, _ := os.ReadDir(s.Path(useFolder))
	for _, entry := range entries {
		origin, _, isMark := strings.Cut(entry.Name(), ".loaded.")
		if !isMark {
			continue
		}
		if path := s.Path(useFolder, entry.Name()); filelock.Held(path) {
			loaded[origin] = true
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(path)
		}
	}
	return loaded
}
