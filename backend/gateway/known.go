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

// lastKnown reads the projects and the installed aoci from the data folder. Once a newer AOCI Tray
// has taken the folder over, it gives what it last read: DSH may keep a gateway running across an upgrade.
type lastKnown struct {
	store *store.Store
	aoci  ProgramSource

	lastProjects atomic.Pointer[store.Projects]
	lastProgram  atomic.Pointer[aoci.Program]
}

func isNewer(err error) bool { return fault.Code(err) == fault.DataNewer }

func (k *lastKnown) projects() (store.Projects, error) {
	projects, err := k.store.Projects.Read()
	if err == nil {
		k.lastProjects.Store(&projects)
		return projects, nil
	}
	last := k.lastProjects.Load()
	if last != nil && isNewer(err) {
		return *last, nil
	}
	return projects, err
}

// current names the installed aoci. It is asked at every call, so it hashes nothing.
func (k *lastKnown) current(ctx context.Context) (aoci.Program, error) {
	if program := k.aoci.Recorded(); program.Path != "" {
		k.lastProgram.Store(&program)
		return program, nil
	}
	program, err := k.aoci.Program(ctx)
	if last := k.lastProgram.Load(); last != nil && isNewer(err) {
		return *last, nil
	}
	return program, err
}

// verified returns the aoci that may be started now.
func (k *lastKnown) verified(ctx context.Context) (aoci.Program, error) {
	program, err := k.aoci.Program(ctx)
	last := k.lastProgram.Load()
	switch {
	case last == nil || !isNewer(err):
		return program, err
	case digest.Matches(last.Path, last.SHA256):
		return *last, nil
	}
	return aoci.Program{}, fault.Wrap(err, "gateway_outdated")
}
