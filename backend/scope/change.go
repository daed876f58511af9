package scope

import (
	"context"
	"path/filepath"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/paths"
)

// Adjustment is what the person wants different about an existing index. Paths name folders or files.
type Adjustment struct {
	LeaveOut []string `json:"leave_out,omitempty"`
	TakeIn   []string `json:"take_in,omitempty"`
	// Private paths are left out too, and are never read, searched or sent. Searchable ends that.
	Private           []string `json:"private,omitempty"`
	Searchable        []string `json:"searchable,omitempty"`
	TestsNeedNoReview bool     `json:"tests_need_no_review,omitempty"`
}

// IsEmpty reports whether the change asks for nothing.
func (c Adjustment) IsEmpty() bool {
	return len(c.LeaveOut)+len(c.TakeIn)+len(c.Private)+len(c.Searchable) == 0 && !c.TestsNeedNoReview
}

// Clean spells each path as Git does, and refuses a change that names nothing real or contradicts itself.
func (c Adjustment) Clean(ctx context.Context, root string) (Adjustment, error) {
	for _, list := range []*[]string{&c.LeaveOut, &c.TakeIn, &c.Private, &c.Searchable} {
		cleaned, err := cleanParts(*list)
		if err != nil {
			return c, err
		}
		*list = lists.SortedSet(index.At(root).InGitsCase(ctx, cleaned))
	}
	out := slices.Concat(c.LeaveOut, c.Private)
	for _, name := range slices.Concat(out, c.TakeIn) {
		if !paths.Exists(filepath.Join(root, name)) {
			return c, fault.New("leave_out_unknown", "path", name)
		}
	}
	for _, name := range c.TakeIn {
		if covers(out, name) {
			return c, fault.New("scope_still_out", "path", name)
		}
	}
	return c, nil
}

// PrivateAfter returns the private paths as the change leaves them.
func (c Adjustment) PrivateAfter(private []string) []string {
	isFreed := func(name string) bool {
		return slices.ContainsFunc(c.Searchable, func(freed string) bool { return paths.Same(name, freed) })
	}
	return lists.SortedSet(slices.DeleteFunc(slices.Clone(private), isFreed), c.Private)
}
