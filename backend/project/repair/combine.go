package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/progress"
	"aocitray/backend/project/check"
	"aocitray/backend/store"
)

// An index and its baseline cannot be merged line by line, and we edit neither. So combining puts
// back one side's version whole, and has aoci take the other side's entries for the files whose
// bytes they describe (carry.go). Git is told last. Until then it still has the conflict with both
// its sides, so a combination that was interrupted is simply made again.

// CombinePlan previews Combine.
type CombinePlan struct {
	// Files are aoci's that are in conflict. With none, there is nothing to combine.
	Files []string `json:"files"`
	// OneSided are files other than the code's index that both sides changed. They keep one side's changes.
	OneSided []string `json:"one_sided"`
}

// sides is a conflict, taken apart.
type sides struct {
	CombinePlan
	// start is put back whole, and other gives its entries. Both came from ancestor. Only start is never nil.
	start, other, ancestor index.Version
	// found is what Git left on the disk.
	found index.Version
	// merged names the settings that Git merged by itself. They stay as they were found.
	merged []string
}

// PlanCombine previews Combine.
func (s *Service) PlanCombine(ctx context.Context, p store.Project) (CombinePlan, error) {
	conflict, err := s.sidesOf(ctx, p.Root)
	return conflict.CombinePlan, err
}

// Combine ends a conflict in aoci's files, keeping both sides' entries. It stages those files and no
// others, and leaves the merge for the person to finish. If it fails, the conflict is as it was.
func (s *Service) Combine(ctx context.Context, p store.Project) (CombinePlan, error) {
	var conflict sides
	_, err := s.repair(ctx, p, func() (err error) {
		conflict, err = s.sidesOf(ctx, p.Root)
		if err != nil || len(conflict.Files) == 0 {
			return err
		}
		progress.Step(ctx, "step.combining")
		if err := s.combine(ctx, p.Root, conflict); err != nil {
			return errors.Join(err, s.putBack(context.WithoutCancel(ctx), p.Root, conflict.found))
		}
		return nil
	})
	return conflict.CombinePlan, err
}

func (s *Service) combine(ctx context.Context, root string, conflict sides) error {
	if err := s.gate.Restore(ctx, root, conflict.start); err != nil {
		return err
	}
	if err := s.carryEntries(ctx, root, conflict); err != nil {
		return err
	}
	return s.gate.Hold(ctx, root, func() error {
		// These come last, because aoci takes no entry while an edit to the scope waits for review.
		for _, name := range conflict.merged {
			if err := index.At(root).Put(name, conflict.found[name]); err != nil {
				return err
			}
		}
		// Once begun it finishes: a killed git leaves its lock behind.
		return s.stageResult(context.WithoutCancel(ctx), root, conflict)
	})
}

// putBack restores a version, and keeps Git from taking a file that it has staged just so for edited.
func (s *Service) putBack(ctx context.Context, root string, version index.Version) error {
	defer git.Repo{Root: root}.Refresh(ctx, aoci.IndexFiles())
	return s.gate.Restore(ctx, root, version)
}

// stageResult stages the result, and notes how to undo that.
func (s *Service) stageResult(ctx context.Context, root string, conflict sides) error {
	before, err := takeGitState(ctx, root)
	if err != nil {
		return err
	}
	before.Files = conflict.found
	// Git has staged the merged settings already. On the disk they may also hold an edit of the person's.
	names := lists.Without(aoci.IndexFiles(), conflict.merged)
	repo := git.Repo{Root: root}
	if err := repo.Stage(ctx, names); err != nil {
		return err
	}
	if err := s.saveCombination(ctx, root, before); err != nil {
		return errors.Join(err, repo.SetStaged(ctx, aoci.IndexFiles(), before.Staged))
	}
	return nil
}

func (s *Service) sidesOf(ctx context.Context, root string) (sides, error) {
	files := index.At(root)
	conflict, err := files.Conflict(ctx)
	result := sides{CombinePlan: CombinePlan{Files: append([]string{}, conflict.Index...), OneSided: []string{}}}
	if err != nil || len(conflict.Index) == 0 {
		return result, err
	}
	if len(conflict.Others) > 0 {
		return result, check.ConflictProblem(conflict)
	}
	var foundErr, ancestorErr, oursErr, theirsErr error
	result.found, foundErr = files.Version()
	result.ancestor, ancestorErr = s.gate.Side(ctx, root, conflict, git.Ancestor)
	result.start, oursErr = s.gate.Side(ctx, root, conflict, git.Ours)
	result.other, theirsErr = s.gate.Side(ctx, root, conflict, git.Theirs)
	if err := cmp.Or(foundErr, ancestorErr, oursErr, theirsErr); err != nil {
		return result, err
	}
	otherIsBetter := result.other.InStep() && result.distance(result.other) < result.distance(result.start)
	if otherIsBetter || !result.start.InStep() {
		result.start, result.other = result.other, result.start
	}
	if !result.start.InStep() {
		return result, fault.New("combine_no_sound_side")
	}
	result.classifyOtherFiles()
	return result, nil
}

// otherFiles names aoci's files other than the code's entries and their baseline. Combining takes each whole.
func otherFiles() []string {
	return lists.Without(aoci.IndexFiles(), []string{aoci.CodeFile, aoci.BaselineFile})
}

// distance counts the files in which a side differs from Git's merge. A side that changed the scope
// or the tables is the nearer one, and the better start: only its baseline knows of that change.
func (c *sides) distance(side index.Version) (count int) {
	for _, name := range otherFiles() {
		if !side.SameFile(c.found, name) {
			count++
		}
	}
	return count
}

// classifyOtherFiles lists the settings that Git has merged, which stay. Any other file that differs from
// start is one-sided: it gets start's version.
func (c *sides) classifyOtherFiles() {
	settings := []string{aoci.MetaFile, aoci.ConfigFile, aoci.CurationFile, aoci.IgnoreFile}
	for _, name := range otherFiles() {
		isMerged := c.found[name] != nil && !slices.Contains(c.Files, name)
		switch {
		case isMerged && slices.Contains(settings, name):
			c.merged = append(c.merged, name)
		case !c.start.SameFile(c.found, name):
			c.OneSided = append(c.OneSided, name)
		}
	}
}
