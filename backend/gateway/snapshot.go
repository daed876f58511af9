package gateway

import (
	"context"
	"sync/atomic"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

// ProgramSource knows which aoci is installed.
type ProgramSource interface {
	// Recorded is quick, and is zero when it does not know.
	Recorded() aoci.Program
	// Program verifies the file as well.
	Program(context.Context) (aoci.Program, error)
}

// snapshot reads the data folder, and falls back on what it last read once a newer
// AOCI Tray has taken the folder over: DSH may keep a gateway running across an upgrade.
type snapshot struct {
	store *store.Store
	aoci  ProgramSource

	lastProjects atomic.Pointer[store.Projects]
	lastProgram  atomic.Pointer[aoci.Program]
}

func isNewer(err error) bool { return fault.Code(err) == fault.DataNewer }

func (s *snapshot) projects() (store.Projects, error) {
	projects, err := s.store.Projects.Read()
	if err == nil {
		s.lastProjects.Store(&projects)
		return projects, nil
	}
	last := s.lastProjects.Load()
	if last != nil && isNewer(err) {
		return *last, nil
	}
	return projects, err
}

// current names the installed aoci. It is asked at every call, so it hashes nothing.
func (s *snapshot) current(ctx context.Context) (aoci.Program, error) {
	if program := s.aoci.Recorded(); program.Path != "" {
		s.lastProgram.Store(&program)
		return program, nil
	}
	program, err := s.aoci.Program(ctx)
	if last := s.lastProgram.Load(); last != nil && isNewer(err) {
		return *last, nil
	}
	return program, err
}

// verified returns the aoci that may be started now.
func (s *snapshot) verified(ctx context.Context) (aoci.Program, error) {
	program, err := s.aoci.Program(ctx)
	last := s.lastProgram.Load()
	switch {
	case last == nil || !isNewer(err):
		return program, err
	case digest.Matches(last.Path, last.SHA256):
		return *last, nil
	}
	return aoci.Program{}, fault.Wrap(err, "gateway_outdated")
}
