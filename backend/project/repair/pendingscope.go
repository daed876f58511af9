package repair

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/store"
)

// PendingEdit is an edit to the scope that someone has written, and that is not in force yet.
type PendingEdit struct {
	aoci.ScopePlan
	// Added and Removed compare the rules with those of the last backup, if there is one.
	Added   []aoci.WrittenRule `json:"added"`
	Removed []aoci.WrittenRule `json:"removed"`
	// Problem says why aoci will not apply the edit as things stand.
	Problem *fault.Error `json:"problem,omitempty"`
}

// ScopeEdit previews ApplyScope. It shows the edit even if aoci refuses it.
func (s *Service) ScopeEdit(ctx context.Context, p store.Project) (edit PendingEdit, err error) {
	repo, err := s.gate.Repo(ctx, p.Root)
	if err != nil {
		return edit, err
	}
	edit.Added, edit.Removed = s.ruleChanges(p.Root)
	err = s.store.WithScratch(func(scratch string) error {
		edit.ScopePlan, err = repo.PlanScope(ctx, scratch)
		return err
	})
	switch {
	case aoci.Refused(err) != nil:
		edit.Problem = fault.From(scopeFault(err))
		edit.Enters, edit.Leaves = filesWithoutPlan(ctx, repo)
		return edit, ctx.Err()
	case edit.CoversLess && !edit.NeedsApproval:
		// An old aoci wants a review for this, and has no way to get one.
		edit.Problem = fault.New("leave_out_refused")
	}
	return edit, err
}

func (s *Service) ruleChanges(root string) (added, removed []aoci.WrittenRule) {
	shelf := s.gate.Backups(root)
	backups := shelf.List()
	if len(backups) == 0 {
		return nil, nil
	}
	saved, err := shelf.Open(backups[0].Name)
	if err != nil {
		return nil, nil
	}
	before, now := rulesIn(saved[aoci.ConfigFile]), rulesIn(index.At(root).Bytes(aoci.ConfigFile))
	return lists.Without(now, before), lists.Without(before, now)
}

// rulesIn lists the rules that are switched on. A configuration that cannot be read has none.
func rulesIn(config []byte) []aoci.WrittenRule {
	var settings struct {
		Scope aoci.Policy `json:"managed_scope"`
	}
	_ = json.Unmarshal(config, &settings)
	return slices.DeleteFunc(settings.Scope.Rules, func(rule aoci.WrittenRule) bool { return !rule.Enabled })
}

// filesWithoutPlan compares what the edited scope would index with what the index has. If aoci
// cannot even say that, both lists are empty and the refusal speaks for itself.
func filesWithoutPlan(ctx context.Context, repo aoci.Repo) (enters, leaves []string) {
	indexed, err := repo.Indexed(ctx)
	if err != nil {
		return nil, nil
	}
	baseline, _ := index.At(repo.Root).Baseline()
	for _, name := range indexed {
		if _, known := baseline[name]; !known {
			enters = append(enters, name)
		}
		delete(baseline, name)
	}
	leaves, _ = describedAmong(repo.Root, slices.Collect(maps.Keys(baseline)))
	return enters, leaves
}
