package project

import (
	"cmp"
	"context"
	"errors"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const handshakeTimeout = time.Minute

// Attached is the outcome of Attach.
type Attached struct {
	Project store.Project `json:"project"`
	Status  state.Status  `json:"status"`
	// Tools counts what the row, as it was written, offers to DSH.
	Tools int `json:"tools"`
	// Problems names the DSH files that could not be written, when others could.
	Problems []*fault.Error `json:"problems"`
}

// Attach prepares a repository, connects it to DSH and checks it. It finishes an attach that was
// interrupted, and changes nothing where all that has been done.
func (s *Service) Attach(ctx context.Context, request Request) (Attached, error) {
	program, err := s.program(ctx)
	if err != nil {
		return Attached{}, err
	}
	repo, err := git.Open(ctx, request.Path)
	if err != nil {
		return Attached{}, err
	}
	var result Attached
	err = s.holding(ctx, repo.Root, func() error {
		plan, journal, err := s.enlist(ctx, request)
		if err != nil {
			return err
		}
		result.Project = plan.Project
		if plan.NewIndex {
			if err := s.prepare(ctx, program.In(plan.Project.Root), journal); err != nil {
				return errors.Join(err, s.abandon(plan, err))
			}
		}
		connecting := s.connect(ctx, &result)
		result.Status, err = s.firstCheck(ctx, plan)
		return cmp.Or(connecting, err)
	})
	return result, err
}

// enlist records the project and the person's choices before anything is written to the repository.
func (s *Service) enlist(ctx context.Context, request Request) (Plan, setup, error) {
	// Two attaches at once must not choose one slug.
	unlock, err := filelock.Lock(ctx, s.store.LockPath("enlist"))
	if err != nil {
		return Plan{}, setup{}, err
	}
	defer unlock()
	plan, _, err := s.plan(ctx, request)
	if err != nil {
		return plan, setup{}, err
	}
	p := plan.Project
	journal, _ := s.setupOf(p.Root)
	if plan.NewIndex {
		if !s.settingUp(p.Root) {
			journal = newSetup(disk{p.Root})
		}
		journal.Locale, journal.Exclude, journal.Include = plan.Locale, plan.Exclude, plan.Include
		if err := s.saveSetup(p.Root, &journal); err != nil {
			return plan, journal, err
		}
	}
	if plan.AlreadyAttached {
		return plan, journal, s.store.UpdateProject(p.Slug, func(stored *store.Project) {
			stored.Entry, stored.Profiles, stored.Paused = p.Entry, p.Profiles, p.Paused
		})
	}
	if err := s.forgetStatus(p.Slug); err != nil {
		return plan, journal, err
	}
	return plan, journal, s.store.Projects.Update(func(projects *store.Projects) error {
		projects.Items = append(projects.Items, p)
		return nil
	})
}

// abandon takes back a first attempt that aoci refused or the person cancelled. After any other
// failure the project stays, with "Finish setting up" as its next step.
func (s *Service) abandon(plan Plan, cause error) error {
	if plan.AlreadyAttached || aoci.Refused(cause) == nil && !errors.Is(cause, context.Canceled) {
		return nil
	}
	if s.CanUndoSetup(plan.Project.Root) {
		if err := s.undoSetup(plan.Project.Root); err != nil {
			return err
		}
	}
	return s.delist(plan.Project)
}

// connect writes the rows, then starts the server from the row as DSH would.
func (s *Service) connect(ctx context.Context, result *Attached) error {
	progress.Step(ctx, "step.connecting")
	report, err := s.dsh.Sync(ctx)
	if result.Problems = report.Problems; err != nil {
		return err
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

func (s *Service) firstCheck(ctx context.Context, plan Plan) (state.Status, error) {
	states, err := s.store.States.Read()
	status := states.Of(plan.Project.Slug)
	if err == nil && (plan.NewIndex || status.State == state.Unchecked || status.Next == state.ActionFinishSetup) {
		progress.Step(ctx, "step.checking", "name", plan.Project.Name)
		status, _, err = s.check(ctx, plan.Project, store.TriggerPerson, false)
	}
	return status, err
}
