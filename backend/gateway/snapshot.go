package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"sync"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// snapshot reads the data folder, and falls back on what it last read once a newer
// AOCI Tray has taken the folder over: DSH may keep a gateway running across an upgrade.
type snapshot struct {
	store    *store.Store
	verified func(context.Context) (aoci.Program, error)

	lastProjects lastRead[store.Projects]
	lastProgram  lastRead[aoci.Program]
}

func (s *snapshot) projects() (store.Projects, error) {
	return s.lastProjects.or(s.store.Projects.Read())
}

func (s *snapshot) program(ctx context.Context) (aoci.Program, error) {
	return s.lastProgram.or(s.verified(ctx))
}

// vouch is asked before a program starts. A remembered one may have been replaced since.
func (s *snapshot) vouch(program aoci.Program) error {
	outdated := s.lastProgram.outdatedBy()
	if outdated == nil {
		return nil
	}
	content, _ := os.ReadFile(program.Path)
	if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != program.SHA256 {
		return fault.Wrap(outdated, "gateway_outdated")
	}
	return nil
}

type lastRead[T any] struct {
	mu    sync.Mutex
	value *T
	newer error
}

func (l *lastRead[T]) or(value T, err error) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err == nil:
		l.value, l.newer = &value, nil
	case l.value != nil && fault.Code(err) == "data_newer":
		l.newer = err
		return *l.value, nil
	}
	return value, err
}

func (l *lastRead[T]) outdatedBy() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.newer
}
