package repair

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/progress"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const approvalPatience = 15 * time.Minute

// Console opens a real terminal on a command, for the person to type in.
type Console func(dir, program string, args ...string) error

// ScopeEdit previews ApplyScope.
func (s *Service) ScopeEdit(ctx context.Context, p store.Project) (plan aoci.ScopePlan, err error) {
	repo, err := s.gate.Repo(ctx, p.Root)
	if err != nil {
		return plan, err
	}
	err = s.withScratch(func(scratch string) error {
		plan, err = repo.PlanScope(ctx, scratch)
		return scopeFault(err)
	})
	return plan, err
}

// ApplyScope makes an edit to the index's scope take effect. Where aoci wants an approval typed,
// it opens a console on that command and waits: we never type for the person.
func (s *Service) ApplyScope(ctx context.Context, p store.Project, console Console) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		return s.withScratch(func(scratch string) error { return s.applyScope(ctx, p.Root, scratch, console) })
	})
}

// applyScope takes the gate only once the person has answered, so agents can write meanwhile.
// aoci refuses a plan that such a write has outdated.
func (s *Service) applyScope(ctx context.Context, root, scratch string, console Console) error {
	repo, err := s.gate.Repo(ctx, root)
	if err != nil {
		return err
	}
	plan, err := repo.PlanScope(ctx, scratch)
	if err != nil {
		return scopeFault(err)
	}
	approval := ""
	if plan.NeedsApproval {
		approval = filepath.Join(scratch, "approval.json")
		if err := console(root, repo.Program.Path, repo.ApproveScopeArgs(plan, personName(), approval)...); err != nil {
			return err
		}
		if err := awaitApproval(ctx, approval); err != nil {
			return err
		}
	}
	return s.gate.Change(ctx, root, func(repo aoci.Repo) error {
		return scopeFault(repo.ApplyScope(ctx, plan, approval))
	})
}

func scopeFault(err error) error {
	if refusal := aoci.Refused(err); refusal != nil {
		return fault.Wrap(refusal, "scope_refused")
	}
	return err
}

func awaitApproval(ctx context.Context, file string) error {
	progress.Step(ctx, "step.awaiting_approval")
	ctx, cancel := context.WithTimeout(ctx, approvalPatience)
	defer cancel()
	for {
		data, _ := os.ReadFile(file)
		if json.Valid(data) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// withScratch lends an owner-only folder: an approval stands in for the person who typed it.
func (s *Service) withScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp(s.store.Dir, "scope-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}
