package scope

import (
	"context"
	"errors"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
)

// LeaveOut takes files or folders out of an index that has been scanned. apply must make aoci's
// pending scope edit take effect. A pending edit blocks the whole index, so if apply fails or is
// cancelled, the new rules are taken back.
func LeaveOut(ctx context.Context, gate *index.Gate, root string, names []string, apply func() error) error {
	var rules []aoci.Rule
	err := gate.Change(ctx, root, func(repo aoci.Repo) error {
		existing, err := repo.Rules(ctx)
		if err != nil {
			return err
		}
		rules = newRules(rulesFor(root, names), existing)
		return addRules(ctx, repo, rules, "Left out on request")
	})
	if len(rules) == 0 {
		return err
	}
	if err == nil {
		err = apply()
	}
	if err == nil {
		return nil
	}
	if refusal := aoci.Refused(err); refusal != nil {
		err = fault.Wrap(refusal, "leave_out_refused")
	}
	ctx = context.WithoutCancel(ctx)
	return errors.Join(err, gate.Change(ctx, root, func(repo aoci.Repo) error { return removeRules(ctx, repo, rules) }))
}

// removeRules passes over the rules that were never added.
func removeRules(ctx context.Context, repo aoci.Repo, rules []aoci.Rule) error {
	present, err := repo.Rules(ctx)
	if err != nil {
		return err
	}
	for _, rule := range rules {
		if !hasRule(present, rule.ID) {
			continue
		}
		if err := repo.RemoveRule(ctx, rule.ID); err != nil {
			return err
		}
	}
	return nil
}
