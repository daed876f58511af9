package repair

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/progress"
	"aocitray/backend/scope"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// AdoptIndex makes whole an index that was committed without its .aoci folder.
//
// A scan of the project as it is now would hide all drift. So aoci scans a copy of the commit that
// last wrote the entries, and whatever has changed since that commit shows as drift.
func (s *Service) AdoptIndex(ctx context.Context, p store.Project) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		now, err := s.checks.CheckHeld(ctx, p)
		if err != nil {
			return err
		}
		commit, bare := index.At(p.Root).CommittedBare(ctx)
		if !bare || now.Status.Next != state.ActionAdoptIndex {
			return fault.New("index_not_bare")
		}
		isCutOff, err := git.Repo{Root: p.Root}.IsCutOffAt(ctx, commit.ID)
		if err != nil {
			return err
		}
		if isCutOff {
			return fault.New("index_history_cut_off")
		}
		progress.Step(ctx, "step.scanning")
		return s.store.WithScratch(func(dir string) error {
			whole, err := s.scanCommit(ctx, p.Root, commit.ID, dir)
			if err != nil {
				return err
			}
			return s.putBack(ctx, p.Root, whole)
		})
	})
}

// scanCommit checks a commit out in the empty folder dir, and returns its index with a new baseline.
func (s *Service) scanCommit(ctx context.Context, root, commit, dir string) (index.Version, error) {
	program, err := s.gate.Program(ctx)
	if err != nil {
		return nil, err
	}
	copied, err := git.Repo{Root: root}.Borrow(ctx, dir)
	if err != nil {
		return nil, err
	}
	original, scratch := index.At(root), program.In(dir)
	// aoci sets up the folder while it is empty, so it neither meets the old entries nor edits AGENTS.md.
	if err := scratch.Init(ctx, localeOf(original)); err != nil {
		return nil, err
	}
	if _, err := copied.Run(ctx, "clean", "--quiet", "--force", "--exclude", "/"+aoci.StateDir); err != nil {
		return nil, err
	}
	if err := copied.PutFiles(ctx, commit); err != nil {
		return nil, err
	}
	if err := index.At(dir).RefuseLinks(); err != nil {
		return nil, err
	}
	if err := giveOtherVolumes(index.At(dir), original); err != nil {
		return nil, err
	}
	if err := giveScope(ctx, scratch, original); err != nil {
		return nil, err
	}
	if err := scratch.Scan(ctx); err != nil {
		return nil, err
	}
	return index.At(dir).Version()
}

// giveOtherVolumes keeps what later commits did to the volumes other than the code's.
func giveOtherVolumes(scratch, original index.Files) error {
	for _, name := range aoci.Volumes() {
		var err error
		switch {
		case name == aoci.CodeFile:
			continue
		case original.Has(name):
			err = scratch.Put(name, original.Bytes(name))
		case scratch.Has(name):
			err = os.Remove(scratch.Path(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// localeOf reads the index's language from its root file, since the configuration may be missing.
func localeOf(files index.Files) string {
	if bytes.Contains(files.Bytes(aoci.RootFile), []byte("#Locale: zh-CN")) {
		return "zh-CN"
	}
	return "en-US"
}

// giveScope keeps the project's own configuration, if it has one. Else it makes a new project's
// choices, but leaves out no file that has an entry.
func giveScope(ctx context.Context, scratch aoci.Repo, original index.Files) error {
	if config, _ := original.Config(); config.Scope != nil {
		return index.At(scratch.Root).Put(aoci.ConfigFile, original.Bytes(aoci.ConfigFile))
	}
	entries, err := original.Entries()
	if err != nil {
		return err
	}
	var choices scope.Choices
	for _, entry := range entries {
		choices.Include = append(choices.Include, entry.Path)
	}
	if err := scope.Choose(ctx, scratch, choices); err != nil {
		return err
	}
	return keepInScope(ctx, scratch, choices.Include)
}

// keepInScope takes in the files that the lost scope covered and aoci's own does not, such as tests.
// They would otherwise count as deleted, and their entries be offered for removal.
func keepInScope(ctx context.Context, scratch aoci.Repo, described []string) error {
	covered, err := scratch.Indexed(ctx)
	if err != nil {
		return err
	}
	for i, file := range lists.Without(described, covered) {
		if !index.At(scratch.Root).Has(file) {
			continue
		}
		// aoci's patterns cannot hold a bracket.
		rule := aoci.Rule{ID: fmt.Sprint("described-", i), Kind: "glob", Pattern: strings.ReplaceAll(file, "[", "?")}
		if err := scratch.Include(ctx, rule, "It has an entry"); err != nil {
			return err
		}
	}
	return nil
}
