package repair

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/wait"
	"aocitray/backend/progress"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const approvalPatience = 15 * time.Minute

// Console opens a real terminal on a command, for the person to type in.
type Console func(dir, program string, args ...string) error

// ApplyScope makes a pending edit to the index's scope take effect. Where aoci wants an approval
// typed, it opens a console on that command and waits: we never type for the person.
func (s *Service) ApplyScope(ctx context.Context, p store.Project, testsNeedNoReview bool, console Console) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		return s.makeEdit(ctx, p.Root, scope.RuleEdit{TestsNeedNoReview: testsNeedNoReview}, console)
	})
}

// applyScope returns the files that have left the index. It takes the gate only once the person
// has answered, so agents can write meanwhile. aoci refuses a plan that such a write has outdated.
func (s *Service) applyScope(ctx context.Context, root, scratch string, console Console) ([]string, error) {
	repo, err := s.gate.Repo(ctx, root)
	if err != nil {
		return nil, err
	}
	plan, err := repo.PlanScope(ctx, scratch)
	if err != nil {
		return nil, err
	}
	approval := ""
	if plan.NeedsApproval {
		// The approval stands in for the person who typed it, so it lies where only they can read it.
		approval = filepath.Join(scratch, "approval.json")
		if err := console(root, repo.Program.Path, repo.ApproveScopeArgs(plan, personName(), approval)...); err != nil {
			return nil, err
		}
		if err := awaitApproval(ctx, approval); err != nil {
			return nil, err
		}
	}
	return plan.Leaves, s.gate.Change(ctx, root, func(repo aoci.Repo) error { return repo.ApplyScope(ctx, plan, approval) })
}

// scopeFault gives aoci's refusals a cause and a next step. They share one code, and name their
// reason in the message, in the same words in any language.
func scopeFault(err error) error {
	refusal := aoci.Refused(err)
	switch {
	case refusal == nil:
		return err
	case strings.Contains(refusal.Message, "observed_evidence_review_required"):
		return fault.Wrap(refusal, "scope_tests_pending")
	case strings.Contains(refusal.Message, "index_source_stale"):
		return fault.Wrap(refusal, "scope_source_stale")
	case strings.Contains(refusal.Message, "coverage_reduction"):
		return fault.Wrap(refusal, "leave_out_refused")
	}
	return fault.Wrap(refusal, "scope_refused")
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
		if err := wait.For(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}
