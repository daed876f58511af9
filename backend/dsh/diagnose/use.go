package diagnose

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"aocitray/backend/dsh/rows"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// A gateway that DSH started leaves marks: a lock while it runs, and the time of its last call.
const (
	callInterval = 30 * time.Second
	// The bridge notes a reload that is due among these marks. Its conversation may never be reopened.
	reloadMarkLasts = 90 * 24 * time.Hour
)

// lastMarked has the time at which this process last wrote each mark of a call.
var lastMarked sync.Map

// MarkLoaded says that DSH has loaded the shared row, until release is called or the process ends.
func MarkLoaded(s *store.Store) (release func()) {
	origin := os.Getenv(rows.OriginVariable)
	if origin == "" {
		return func() {}
	}
	path := s.Path(store.DSHMarksFolder, digest.Short(origin)+".loaded."+rand.Text())
	unlock, err := filelock.Try(path)
	if unlock == nil {
		slog.Warn("could not mark the gateway as loaded", "error", err)
		return func() {}
	}
	return func() {
		unlock()
		_ = os.Remove(path)
	}
}

// MarkCall notes that DSH called a project's tools. It writes at most twice a minute.
func MarkCall(s *store.Store, slug string) {
	origin := os.Getenv(rows.OriginVariable)
	if origin == "" {
		return
	}
	path := callMark(s, origin, slug)
	last, marked := lastMarked.Load(path)
	if marked && time.Since(last.(time.Time)) < callInterval {
		return
	}
	lastMarked.Store(path, time.Now())
	if err := atomicfile.Write(path, nil, 0o600); err != nil {
		slog.Warn("could not note a call", "project", slug, "error", err)
	}
}

// callMark names an empty file whose time is that of the last call.
func callMark(s *store.Store, origin, slug string) string {
	return s.Path(store.DSHMarksFolder, digest.Short(origin)+".call."+slug)
}

func lastCall(s *store.Store, origin, slug string) time.Time {
	info, err := os.Stat(callMark(s, origin, slug))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// loadedOrigins gives the short hashes of the patch files whose gateway is running. It clears the
// marks of gateways that were killed, and of conversations that were abandoned.
func loadedOrigins(s *store.Store) map[string]bool {
	loaded := map[string]bool{}
	entries, _ := os.ReadDir(s.Path(store.DSHMarksFolder))
	for _, entry := range entries {
		path := s.Path(store.DSHMarksFolder, entry.Name())
		origin, _, isGateway := strings.Cut(entry.Name(), ".loaded.")
		switch {
		case isGateway && filelock.Held(path):
			loaded[origin] = true
		case isGateway:
			removeIfOlder(path, time.Minute)
		case strings.HasPrefix(entry.Name(), "reload."):
			removeIfOlder(path, reloadMarkLasts)
		}
	}
	return loaded
}

func removeIfOlder(path string, age time.Duration) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > age {
		_ = os.Remove(path)
	}
}

// AgentsFolder is the folder in which an agent started us. It is "" if that was DSH, which starts
// one gateway for all its conversations.
func AgentsFolder() string {
	if os.Getenv(rows.OriginVariable) != "" {
		return ""
	}
	// A folder that has been deleted names no project either.
	folder, _ := os.Getwd()
	return folder
}

// OfferedHere reports whether a gateway may serve a project in the profile that started it.
func OfferedHere(p store.Project) bool {
	origin := os.Getenv(rows.OriginVariable)
	if origin == "" {
		return true
	}
	profile := os.Getenv(rows.ProfileVariable)
	if folder, err := url.Parse(profile); err == nil && folder.Scheme == "file" {
		profile = filepath.Base(folder.Path)
	}
	// A row that could not be rewritten still shows its profile, if it stands in one.
	return p.InProfile(cmp.Or(profile, filepath.Base(filepath.Dir(origin))))
}
