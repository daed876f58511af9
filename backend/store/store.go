// Package store keeps what AOCI Tray knows in its data folder, which all our processes share.
//
// layout.go names every file, folder and lock there, with its owner.
//
// Most things are a Doc: a small JSON file that is read whole and replaced whole. Reading takes
// no lock, and always gives what is on disk now. Update takes the data lock, reads, applies a
// change and saves, so no process overwrites another's work. The processes may be of different
// releases: a Doc keeps the fields that it does not know (unknown.go), converts an earlier
// format, and refuses a later one (format.go). Each save also leaves a copy, from which a
// damaged or deleted file is put back.
//
// The history of runs is the exception: it only grows, so it is a file of lines (history.go).
package store

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/state"
)

// A write takes milliseconds, so a longer wait means a stuck process.
const lockPatience = 30 * time.Second

// Store is one data folder.
type Store struct {
	Dir      string
	Settings *Doc[Settings]
	Projects *Doc[Projects]
	States   *Doc[States]
	Changes  *Doc[Changes]
	Notices  *Doc[Notices]
	// OnRestore, if set, hears of each damaged file that this process replaces. It must not use any document.
	OnRestore func(notice i18n.Message)
}

// DefaultDir is AOCI_TRAY_HOME, or the place that the system has for such data.
func DefaultDir() string {
	if dir := os.Getenv("AOCI_TRAY_HOME"); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	base := os.Getenv("XDG_STATE_HOME")
	if runtime.GOOS == "windows" {
		base = os.Getenv("LOCALAPPDATA")
	}
	if base == "" {
		home, _ := os.UserHomeDir()
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "aoci-tray")
}

// Open returns the store in dir. Nothing is created before the first write.
func Open(dir string) *Store {
	s := &Store{Dir: dir}
	s.Settings = NewDoc(s, SettingsFile, DefaultSettings)
	s.Projects = NewDoc[Projects](s, ProjectsFile, nil)
	s.States = NewDoc(s, StatesFile, func() States { return States{Projects: map[string]state.Status{}} })
	s.Changes = NewDoc[Changes](s, ChangesFile, nil)
	s.Notices = NewDoc[Notices](s, NoticesFile, nil)
	return s
}

// Path names something inside the data folder.
func (s *Store) Path(parts ...string) string {
	return filepath.Join(append([]string{s.Dir}, parts...)...)
}

// WithScratch lends work an empty, owner-only folder. The resident removes those that a killed
// process has left.
func (s *Store) WithScratch(work func(dir string) error) error {
	if err := os.MkdirAll(s.Path(JobsFolder), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.Path(JobsFolder), "scratch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// LockPath names a lock for the filelock package. A kind that exists once for each project or
// repository takes its key.
func (s *Store) LockPath(kind string, key ...string) string {
	name := strings.Join(append([]string{kind}, key...), "-")
	return s.Path(LocksFolder, name+".lock")
}

// locked runs write under the data lock, which is not re-entrant.
func (s *Store) locked(write func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	unlock, err := filelock.Lock(ctx, s.LockPath(DataLock))
	if ctx.Err() != nil && err != nil {
		return fault.New(fault.FileLocked, "path", s.Dir)
	}
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}
