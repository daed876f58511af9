// Package store keeps what AOCI Tray knows in its data folder, which all our processes share.
package store

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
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
	s.Settings = NewDoc(s, "settings.json", DefaultSettings)
	s.Projects = NewDoc[Projects](s, "projects.json", nil)
	s.States = NewDoc(s, "states.json", func() States { return States{Projects: map[string]state.Status{}} })
	s.Changes = NewDoc[Changes](s, "changes.json", nil)
	s.Notices = NewDoc[Notices](s, "notices.json", nil)
	return s
}

// Path names something inside the data folder.
func (s *Store) Path(parts ...string) string {
	return filepath.Join(append([]string{s.Dir}, parts...)...)
}

// LockPath names a lock for the filelock package.
func (s *Store) LockPath(name string) string {
	return s.Path("locks", name+".lock")
}

// locked runs write under the data lock, which is not re-entrant.
func (s *Store) locked(write func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	unlock, err := filelock.Lock(ctx, s.LockPath("data"))
	if ctx.Err() != nil && err != nil {
		return fault.New("file_locked", "path", s.Dir)
	}
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}
