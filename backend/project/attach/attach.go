// Package attach keeps the list of projects, and DSH's rows in step with it.
//
// Attaching is planned first (plan.go), and the preview shows that same plan. Then the project is
// listed, set up if it has no index, written into DSH's files, tried as DSH would start it, and
// checked. Every step may be repeated, so attaching again finishes an attach that was interrupted.
// Detaching goes the other way, and takes the project off the list last.
package attach

import (
	"cmp"
	"context"
	"errors"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/progress"
	"aocitray/backend/project/check"
	"aocitray/backend/project/setup"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const handshakeTimeout = time.Minute

// Service attaches, configures and detaches projects. Any number may work on one data folder at once.
type Service struct {
	store  *store.Store
	gate   *index.Gate
	dsh    *dsh.Manager
	checks *check.Service
	setups *setup.Service
}

// New returns the service.
func New(s *store.Store, gate *index.Gate, rows *dsh.Manager, checks *check.Service) *Service {
	return &Service{store: s, gate: gate, dsh: rows, checks: checks, setups: setup.New(s, gate)}
}

// Attached is the outcome of Attach.
type Attached struct {
	Project store.Project `json:"project"`
	Status  state.Status  `json:"status"`
	// Subfolder is as in Plan.
	Subfolder string `json:"subfolder,omitempty"`
	// Tools counts what the row, as it was written, offers to DSH.
	Tools int `json:"tools"`
	// Problems names the DSH files that could not be written, when others could.
	Problems []*fault.Error `json:"problems"`
}

// Attach prepares a repository, connects it to DSH and checks it. It finishes an attach that was
// interrupted, and changes nothing where all that has been done.
func (s *Service) Attach(ctx context.Context, request Request) (Attached, error) {
	program, err := s.gate.Program(ctx)
	if err != nil {
		return Attached{}, err
	}
	repo, err := open(ctx, request.Path)
	if err != nil {
		return Attached{}, err
	}
	var result Attached
	err = s.checks.Hold(ctx, repo.Root, func() error {
		plan, err := s.enlist(ctx, request)
		if err != nil {
			return err
		}
		result.Project, result.Subfolder = plan.Project, plan.Subfolder
		return s.carryOut(ctx, program, plan, &result)
	})
	return result, err
}

// carryOut takes back an attempt that aoci refused or the person cancelled. After any other
// failure the project stays, and its state names the next step.
func (s *Service) carryOut(ctx context.Context, program aoci.Program, plan Plan, result *Attached) error {
	var err error
	if plan.NewIndex {
		err = s.setups.Finish(ctx, program.In(plan.Project.Root))
	}
	refused := aoci.Refused(err) != nil
	if err == nil {
		// The check is made even if connecting fails, so that the project has a state.
		connectErr := s.connect(ctx, result)
		result.Status, err = s.firstCheck(ctx, plan)
		err = cmp.Or(connectErr, err)
	}
	cancelled := err != nil && errors.Is(ctx.Err(), context.Canceled)
	if cancelled {
		// A step that is cut short may blame something else.
		err = ctx.Err()
	}
	if !refused && !cancelled {
		return err
	}
	return cmp.Or(s.takeBack(context.WithoutCancel(ctx), plan), err)
}

// takeBack leaves the project as Attach found it: not listed, paused, or connected.
func (s *Service) takeBack(ctx context.Context, plan Plan) (err error) {
	progress.Step(ctx, "step.taking_back")
	switch {
	case !plan.AlreadyAttached:
		undoSetup := plan.NewIndex && s.CanUndoSetup(plan.Project)
		_, err = s.detachHeld(ctx, plan.Project, undoSetup)
	case plan.Resumes:
		_, err = s.pause(ctx, plan.Project)
	}
	return err
}

// enlist records the project and the person's choices before anything is written to the repository.
func (s *Service) enlist(ctx context.Context, request Request) (Plan, error) {
	// Two attaches at once must not choose one slug.
	unlock, err := filelock.Lock(ctx, s.store.LockPath(store.EnlistLock))
	if err != nil {
		return Plan{}, err
	}
	defer unlock()
	plan, err := s.plan(ctx, request)
	if err != nil {
		return plan, err
	}
	p := plan.Project
	if plan.NewIndex {
		if err := s.setups.Begin(ctx, p.Root, plan.Locale, plan.choices()); err != nil {
			return plan, err
		}
	}
	if plan.AlreadyAttached {
		return plan, s.store.UpdateProject(p.Slug, func(stored *store.Project) {
			stored.Entry, stored.Profiles, stored.Paused = p.Entry, p.Profiles, p.Paused
		})
	}
	if err := s.forgetStatus(p.Slug); err != nil {
		return plan, err
	}
	return plan, s.store.Projects.Update(func(projects *store.Projects) { projects.Items = append(projects.Items, p) })
}

// connect writes the rows, then starts the server from the row as DSH would.
func (s *Service) connect(ctx context.Context, result *Attached) error {
	progress.Step(ctx, "step.connecting")
	report, err := s.dsh.Sync(ctx)
	result.Problems = report.Problems
	if err != nil {
		return err
	}
	// A row may run aoci directly, past the gate. The check that follows names the trouble.
	if index.At(result.Project.Root).ConfigLost() {
		return nil
	}
	server, err := s.dsh.Server(result.Project)
	if err != nil && len(report.Problems) > 0 {
		return report.Problems[0]
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	tools, err := aoci.Handshake(ctx, server)
	result.Tools = len(tools)
	return err
}

// firstCheck keeps the verdict of a project that is being watched already.
func (s *Service) firstCheck(ctx context.Context, plan Plan) (state.Status, error) {
	last, err := s.store.Status(plan.Project.Slug)
	due := plan.NewIndex || plan.Resumes || last.State == state.Unchecked || last.Next == state.ActionFinishSetup
	if err != nil || !due {
		return last, err
	}
	progress.Step(ctx, "step.checking", "name", plan.Project.Name)
	outcome, err := s.checks.CheckHeld(ctx, plan.Project)
	return outcome.Status, err
}
