package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
)

// OpenRun keeps a growing run on disk, so that it reaches the history even if its process is killed.
type OpenRun struct {
	store *Store
	id    string
	// unlock is nil until the first Save.
	unlock func()
}

// OpenRun prepares the note of a run. It writes nothing yet.
func (s *Store) OpenRun(id string) *OpenRun { return &OpenRun{store: s, id: id} }

func (o *OpenRun) notePath() string { return o.store.Path(OpenRunsFolder, o.id+".json") }

func (o *OpenRun) lockPath() string { return o.store.Path(OpenRunsFolder, o.id+".lock") }

// Save notes the run as it stands.
func (o *OpenRun) Save(run Run) (err error) {
	if o.unlock == nil {
		o.unlock, err = filelock.Try(o.lockPath())
		if err != nil {
			return err
		}
	}
	note, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return atomicfile.Write(o.notePath(), note, 0o600)
}

// Finish adds the run to the history. If that fails, its note stays for RecoverRuns.
func (o *OpenRun) Finish(run Run) error {
	defer o.release()
	if err := o.store.AppendRun(run); err != nil {
		return err
	}
	return atomicfile.Remove(o.notePath())
}

func (o *OpenRun) release() {
	if o.unlock != nil {
		o.unlock()
		_ = os.Remove(o.lockPath())
	}
}

// RecoverRuns adds to the history the runs that killed processes left open.
func (s *Store) RecoverRuns() error {
	notes, _ := fs.Glob(os.DirFS(s.Path(OpenRunsFolder)), "*.json")
	var failures error
	for _, name := range notes {
		open := s.OpenRun(strings.TrimSuffix(name, ".json"))
		failures = errors.Join(failures, open.recoverIfAbandoned())
	}
	return failures
}

func (o *OpenRun) recoverIfAbandoned() (err error) {
	o.unlock, err = filelock.Try(o.lockPath())
	if o.unlock == nil {
		return err // With no error, its process is alive.
	}
	defer o.release()
	note, err := atomicfile.Read(o.notePath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil // It was finished just now.
	}
	if err != nil {
		return err
	}
	var run Run
	if err := json.Unmarshal(note, &run); err != nil {
		return errors.Join(err, atomicfile.Remove(o.notePath()))
	}
	// The kill may have come between adding the run and removing its note.
	if err := o.store.AppendRunOnce(run); err != nil {
		return err
	}
	return atomicfile.Remove(o.notePath())
}
