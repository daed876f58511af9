package aoci

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
)

// Policy is the scope, as the configuration holds it.
type Policy struct {
	// Tests is "informational" where edits to test files need no review.
	Tests string `json:"observe_change_policy"`
	// Approval is "review" where every edit must be approved by a person.
	Approval string        `json:"approval_mode"`
	Rules    []WrittenRule `json:"rules"`
}

// WrittenRule is any rule of the scope, ours or someone else's.
type WrittenRule struct {
	Rule
	// Action is "index", "observe" or "exclude".
	Action  string `json:"action"`
	Enabled bool   `json:"enabled"`
}

// LeavesOut reports whether the rule takes its files out of the scope.
func (r WrittenRule) LeavesOut() bool { return r.Enabled && r.Action == "exclude" }

// Has reports whether a rule has that id.
func (p Policy) Has(id string) bool {
	return slices.ContainsFunc(p.Rules, func(rule WrittenRule) bool { return rule.ID == id })
}

// TestsNeedReview reports whether an edit to a test file blocks the index until someone has seen it.
func (p Policy) TestsNeedReview() bool { return p.Tests != "informational" }

// ScopePlan is what applying a pending scope edit would do.
type ScopePlan struct {
	// Enters and Leaves list the files that would join the index and drop out of it.
	Enters []string `json:"enters"`
	Leaves []string `json:"leaves"`
	// NeedsApproval is true when aoci wants a phrase typed at a terminal.
	NeedsApproval bool `json:"needs_approval"`
	// CoversLess is true when the edit drops files that aoci has scanned.
	CoversLess  bool `json:"-"`
	previewFile string
}

// noNewEntries is a candidate set that writes nothing: only a model may.
const noNewEntries = `{"version":"managed-scope-candidate-set/v1","entries":[],"dispositions":[]}`

// PlanScope asks what the pending scope edit means. The plan's files are kept in scratch.
func (r Repo) PlanScope(ctx context.Context, scratch string) (ScopePlan, error) {
	plan := ScopePlan{Enters: []string{}, Leaves: []string{}, previewFile: filepath.Join(scratch, "preview.json")}
	candidates := filepath.Join(scratch, "candidates.json")
	if err := os.WriteFile(candidates, []byte(noNewEntries), 0o600); err != nil {
		return plan, err
	}
	var raw json.RawMessage
	if err := r.Report(ctx, &raw, "scope", "preview", "--candidate-file", candidates); err != nil {
		return plan, err
	}
	type file struct {
		Path string `json:"path"`
	}
	var preview struct {
		Plan struct {
			IndexAdded          []file `json:"index_added"`
			IndexRemoved        []file `json:"index_removed"`
			InteractionRequired bool   `json:"interaction_required"`
			Risk                struct {
				CoversLess bool `json:"cognition_coverage_reduction"`
			} `json:"risk"`
		} `json:"plan"`
	}
	if err := json.Unmarshal(raw, &preview); err != nil {
		return plan, fault.Wrap(err, "aoci_not_understood", "command", "scope preview")
	}
	for _, added := range preview.Plan.IndexAdded {
		plan.Enters = append(plan.Enters, added.Path)
	}
	for _, removed := range preview.Plan.IndexRemoved {
		plan.Leaves = append(plan.Leaves, removed.Path)
	}
	plan.NeedsApproval = preview.Plan.InteractionRequired
	plan.CoversLess = preview.Plan.Risk.CoversLess
	return plan, os.WriteFile(plan.previewFile, raw, 0o600)
}

// ApproveScopeArgs is the command line that a person runs at a terminal to write approvalFile.
func (r Repo) ApproveScopeArgs(plan ScopePlan, actor, approvalFile string) []string {
	return []string{"--repo", r.Root, "scope", "approve", "--preview-file", plan.previewFile, "--actor", actor, "--out-file", approvalFile}
}

// ApplyScope applies a plan. approvalFile is "" when none is needed.
func (r Repo) ApplyScope(ctx context.Context, plan ScopePlan, approvalFile string) error {
	args := []string{"scope", "apply", "--preview-file", plan.previewFile}
	if approvalFile != "" {
		args = append(args, "--approval-file", approvalFile)
	}
	return r.Do(ctx, args...)
}
