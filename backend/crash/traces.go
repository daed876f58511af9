package crash

import (
	"cmp"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// TracePattern matches the filed traces in the logs.
const TracePattern = "crash-*.txt"

const (
	traceName  = "crash-20060102-150405.000.txt"
	tracesKept = 10
)

// traces is the folder that holds them.
type traces string

func tracesOf(s *store.Store) traces { return traces(s.Path(store.LogsFolder)) }

// pending is the file that the running resident would write its trace to.
func (t traces) pending() string { return filepath.Join(string(t), "running.txt") }

func (t traces) openPending() (*os.File, error) {
	if err := os.MkdirAll(string(t), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(t.pending(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// crashed reports whether the last resident left a trace that has not been filed.
func (t traces) crashed() bool {
	info, err := os.Stat(t.pending())
	return err == nil && info.Size() > 0
}

// file gives the pending trace a name of its own, and drops the oldest ones.
func (t traces) file() (path string, err error) {
	path = filepath.Join(string(t), time.Now().UTC().Format(traceName))
	if err := atomicfile.Rename(t.pending(), path); err != nil {
		return t.pending(), err
	}
	slog.Error("the resident crashed", "trace", filepath.Base(path))
	names := t.nearestFirst()
	for _, name := range names[min(len(names), tracesKept):] {
		_ = os.Remove(filepath.Join(string(t), name))
	}
	return path, nil
}

// recent counts the traces that were filed within the last hour.
func (t traces) recent() int {
	count := 0
	for _, name := range t.nearestFirst() {
		if distance(name) < time.Hour {
			count++
		}
	}
	return count
}

func (t traces) nearestFirst() []string {
	names, _ := fs.Glob(os.DirFS(string(t)), TracePattern)
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return names
}

// distance is how far from now a trace was filed. One from a clock that was ahead counts as old.
func distance(name string) time.Duration {
	filed, _ := time.Parse(traceName, name)
	return time.Since(filed).Abs()
}
