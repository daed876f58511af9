package main

import (
	"errors"
	"os"
	"time"

	"aocitray/backend/aoci/aocitest/knobs"
)

// An update is written in steps: lock, receipt, volumes, baseline, and the receipt moved to the
// history. A kill between them leaves the receipt, which blocks the repository until the very same
// update is sent again.

const (
	pendingDir = ".aoci/transactions/"
	historyDir = pendingDir + "history/"
	// A dead writer's lock is respected until it is this old.
	lockLife = time.Minute
)

// receipt holds the hashes of the volumes before and after an update.
type receipt struct {
	Before string `json:"pre_index_sha256"`
	After  string `json:"post_index_sha256"`
}

func receiptName(key string) string { return "entries-" + key + ".json" }

// receipt finds the trace of an update that was begun before, finished or not.
func (r repo) receipt(key string) (found receipt, begun bool) {
	_ = r.load(historyDir+receiptName(key), &found)
	_ = r.load(pendingDir+receiptName(key), &found)
	return found, found.After != ""
}

// volumes returns the text that the state's entries would give each volume.
func (s *state) volumes() map[string]string {
	texts := map[string]string{codeFile: s.code.String()}
	if s.has(databaseFile) {
		texts[databaseFile] = formatTables(s.tables)
	}
	return texts
}

// commit writes the state's entries as the update with that key, and reports whether a volume changed.
func (s *state) commit(key string) (wrote bool, err error) {
	texts := s.volumes()
	now := receipt{
		Before: digest(s.text(codeFile), s.text(databaseFile)),
		After:  digest(texts[codeFile], texts[databaseFile]),
	}
	earlier, begun := s.receipt(key)
	if begun && earlier.After != now.After {
		return false, conflict("This update was sent before, and the index has moved on since.")
	}
	unlock, err := s.lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	wrote = now.Before != now.After
	if !wrote && !begun {
		return false, s.saveIndex(texts)
	}
	pending := pendingDir + receiptName(key)
	if err := s.save(pending, now); err != nil {
		return false, err
	}
	if err := s.writeVolumes(texts); err != nil {
		return false, err
	}
	s.reach(knobs.MidWrite)
	if err := s.save(baselineFile, s.base); err != nil {
		return false, err
	}
	if err := os.MkdirAll(s.path(historyDir), 0o755); err != nil {
		return false, err
	}
	return wrote, os.Rename(s.path(pending), s.path(historyDir+receiptName(key)))
}

// lock fails at once where aoci would first wait ten seconds.
func (r repo) lock() (unlock func(), err error) {
	path := r.path(knobs.LockFile)
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > lockLife {
		_ = os.Remove(path)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, os.ErrExist) {
		return nil, conflict("Another writer holds the lock.")
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = os.Remove(path) }, file.Close()
}

// writeVolumes also enters them in the state's baseline, which is not saved yet.
func (s *state) writeVolumes(texts map[string]string) error {
	for name, text := range texts {
		if err := s.write(name, text); err != nil {
			return err
		}
		s.base.Files[name] = s.fingerprint(name, "")
	}
	return nil
}

// saveIndex writes volumes, and then the baseline that vouches for them.
func (s *state) saveIndex(texts map[string]string) error {
	if err := s.writeVolumes(texts); err != nil {
		return err
	}
	return s.save(baselineFile, s.base)
}
