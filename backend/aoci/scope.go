package aoci

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/platform/lists"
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

// Rule takes a folder or a file out of the index's scope.
type Rule struct {
	ID      string `json:"rule_id"`
	Pattern string `json:"pattern"`
	// Kind is "directory" or "file".
	Kind string `json:"pattern_kind"`
}

// Rules lists the repository's own scope rules.
func (r Repo) Rules(ctx context.Context) ([]Rule, error) {
	var rules []Rule
	err := r.Report(ctx, &rules, "scope", "rule", "list")
	return rules, err
}

// Exclude adds a scope rule. After the scan, a new rule blocks the repository until it is approved.
func (r Repo) Exclude(ctx context.Context, rule Rule, reason string) error {
	return r.addRule(ctx, "exclude", rule, reason)
}

// Include is Exclude's opposite, for what aoci would leave out by itself.
func (r Repo) Include(ctx context.Context, rule Rule, reason string) error {
	return r.addRule(ctx, "index", rule, reason)
}

func (r Repo) addRule(ctx context.Context, action string, rule Rule, reason string) error {
	return r.Do(ctx, "scope", "rule", "add", rule.ID, "--action", action,
		"--pattern="+rule.Pattern, "--pattern-kind", rule.Kind, "--reason", reason)
}

// RemoveRule takes a scope rule out again.
func (r Repo) RemoveRule(ctx context.Context, id string) error {
	return r.Do(ctx, "scope", "rule", "remove", id)
}

// MakeTestEditsInformational stops edits to test files from blocking the repository.
func (r Repo) MakeTestEditsInformational(ctx context.Context) error {
	return r.Do(ctx, "scope", "observe-policy", "informational")
}

// AcknowledgeTests records that a person has seen the changes to test files.
func (r Repo) AcknowledgeTests(ctx context.Context, reviewer string) error {
	return r.Do(ctx, "scope", "acknowledge", "--reviewed-by="+reviewer)
}

// listedFile is a file in one of the lists of a preview.
type listedFile struct {
	Path string `json:"path"`
}

func pathsOf(files []listedFile) []string {
	paths := []string{}
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// Indexed lists the files that the scope, as it is written now, would give an entry.
// It goes by names alone, so pictures and empty files are among them.
func (r Repo) Indexed(ctx context.Context) ([]string, error) {
	var preview struct {
		Evaluation *struct {
			Index []listedFile `json:"index"`
		} `json:"evaluation"`
	}
	if err := r.Report(ctx, &preview, "scope", "preview"); err != nil {
		return nil, err
	}
	if preview.Evaluation == nil {
		return nil, notUnderstood("scope preview", "the preview lists no files")
	}
	// aoci fingerprints its own volumes, but they get no entry.
	return lists.Without(pathsOf(preview.Evaluation.Index), IndexFiles()), nil
}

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
	var preview struct {
		Plan *struct {
			IndexAdded          []listedFile `json:"index_added"`
			IndexRemoved        []listedFile `json:"index_removed"`
			InteractionRequired bool         `json:"interaction_required"`
			Risk                struct {
				CoversLess bool `json:"cognition_coverage_reduction"`
			} `json:"risk"`
		} `json:"plan"`
	}
	if json.Unmarshal(raw, &preview) != nil || preview.Plan == nil {
		return plan, notUnderstood("scope preview", "the preview holds no plan: %.400s", raw)
	}
	plan.Enters = pathsOf(preview.Plan.IndexAdded)
	plan.Leaves = pathsOf(preview.Plan.IndexRemoved)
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
