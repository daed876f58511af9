package scope

import (
	"bytes"
	"context"
	"errors"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
)

// RuleEdit is a change to the scope of an index that has been scanned.
type RuleEdit struct {
	Add, Remove       []aoci.Rule
	TestsNeedNoReview bool
}

// LeavingOut returns the edit that takes files or folders out of the index.
func LeavingOut(root string, names []string) (RuleEdit, error) {
	policy, err := policyAt(root)
	var edit RuleEdit
	for _, rule := range rulesFor(root, names) {
		if !policy.Has(rule.ID) {
			edit.Add = append(edit.Add, rule)
		}
	}
	return edit, err
}

// IsEmpty reports whether the edit would change nothing.
func (e RuleEdit) IsEmpty() bool { return len(e.Add)+len(e.Remove) == 0 && !e.TestsNeedNoReview }

// Make writes the edit with aoci's commands, and then calls apply, which must make it take effect.
// A pending edit blocks the whole index, so after a failure or a cancel it is taken back.
func (e RuleEdit) Make(ctx context.Context, gate *index.Gate, root string, apply func() error) error {
	files := index.At(root)
	var before, after []byte
	err := gate.Change(ctx, root, func(repo aoci.Repo) error {
		before = files.Bytes(aoci.ConfigFile)
		if before == nil {
			return fault.New("index_absent") // aoci would make a configuration up.
		}
		err := e.write(ctx, repo)
		after = files.Bytes(aoci.ConfigFile)
		return err
	})
	if err == nil {
		err = apply()
	}
	if err == nil || bytes.Equal(before, after) {
		return err
	}
	// Only the configuration has changed, so putting it back restores the earlier version whole.
	// aoci's commands could not bring back another person's rule in its place and with its reason.
	return errors.Join(err, gate.Hold(context.WithoutCancel(ctx), root, func() error {
		if !bytes.Equal(files.Bytes(aoci.ConfigFile), after) {
			return nil // Someone has edited it since. The project's page then asks for a review of both edits.
		}
		return files.Put(aoci.ConfigFile, before)
	}))
}

func (e RuleEdit) write(ctx context.Context, repo aoci.Repo) error {
	for _, rule := range e.Remove {
		if err := repo.RemoveRule(ctx, rule.ID); err != nil {
			return err
		}
	}
	if err := addRules(ctx, repo, e.Add, "Left out on request"); err != nil {
		return err
	}
	if e.TestsNeedNoReview {
		return repo.MakeTestEditsInformational(ctx)
	}
	return nil
}
