package attach

import (
	"bytes"
	"context"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/notes"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Locate follows a project to the folder where it is now, keeping its history and its backups.
// The folder must hold the same repository, on whichever branch.
func (s *Service) Locate(ctx context.Context, p store.Project, path string) (state.Status, error) {
	repo, err := git.Open(ctx, path)
	if err != nil {
		return state.Status{}, err
	}
	if repo.Root == p.Root {
		return s.checks.Check(ctx, p, store.TriggerPerson)
	}
	if err := s.refuseTooWide(ctx, repo); err != nil {
		return state.Status{}, err
	}
	return s.relocate(ctx, p, repo.Root, func() error {
		last, err := s.store.Status(p.Slug)
		if err != nil {
			return err
		}
		if !s.isSameRepository(ctx, p, last.Landmarks, repo) {
			return fault.New("folder_other_repository", "path", repo.Root, "name", p.Name)
		}
		if err := s.gate.Follow(p.Root, repo.Root); err != nil {
			return err
		}
		return s.setRoot(p, repo.Root, &store.Whereabouts{Root: p.Root, Landmarks: last.Landmarks})
	})
}

// UndoLocate takes the last Locate back, even if the earlier folder is gone. Two copies of one
// repository, or two made from one template, pass for each other, so Locate cannot refuse every mistake.
func (s *Service) UndoLocate(ctx context.Context, p store.Project) (state.Status, error) {
	if p.MovedFrom == nil {
		return state.Status{}, fault.New("never_moved", "name", p.Name)
	}
	earlier := *p.MovedFrom
	return s.relocate(ctx, p, earlier.Root, func() error {
		if err := s.setRoot(p, earlier.Root, nil); err != nil {
			return err
		}
		s.gate.Unfollow(earlier.Root, p.Root)
		return s.store.UpdateStatus(p.Slug, func(status *state.Status) { status.Landmarks = earlier.Landmarks })
	})
}

// relocate runs move while nothing of ours is at work in the project, and then has DSH and the state follow.
func (s *Service) relocate(ctx context.Context, p store.Project, root string, move func() error) (state.Status, error) {
	err := s.checks.HoldIdle(ctx, p.Root, func() error {
		projects, err := s.store.Projects.Read()
		if err != nil {
			return err
		}
		if other, taken := projects.ByRoot(root); taken && other.Slug != p.Slug {
			return fault.New("folder_taken", "path", root, "name", other.Name)
		}
		return move()
	})
	if err != nil {
		return state.Status{}, err
	}
	if _, err := s.dsh.Sync(ctx); err != nil {
		return state.Status{}, err
	}
	p.Root = root
	return s.checks.Check(ctx, p, store.TriggerPerson)
}

func (s *Service) setRoot(p store.Project, root string, movedFrom *store.Whereabouts) error {
	if err := s.setups.Move(p.Root, root); err != nil {
		return err
	}
	if err := notes.Follow(s.store, p.Root, root); err != nil {
		return err
	}
	return s.store.UpdateProject(p.Slug, func(p *store.Project) { p.Root, p.MovedFrom = root, movedFrom })
}

// isSameRepository goes by commits that a check has seen. Where there are none, it goes by the index.
func (s *Service) isSameRepository(ctx context.Context, p store.Project, landmarks []string, repo git.Repo) bool {
	if len(landmarks) > 0 {
		return slices.ContainsFunc(landmarks, func(commit string) bool { return repo.HasCommit(ctx, commit) })
	}
	files := index.At(repo.Root)
	rootFile := files.Bytes(aoci.RootFile)
	commits := files.Commits(ctx)
	if rootFile == nil && len(commits) > 0 {
		committed, _ := files.VersionAt(ctx, commits[0].ID)
		rootFile = committed[aoci.RootFile]
	}
	shelf := s.gate.Backups(p.Root)
	backups := shelf.List()
	if len(backups) == 0 {
		return rootFile != nil || s.setups.Unfinished(p.Root)
	}
	// The root file names the project, and hardly ever changes.
	return slices.ContainsFunc(backups, func(backup index.Backup) bool {
		saved, err := shelf.Open(backup.Name)
		return err == nil && slices.EqualFunc(bytes.Fields(saved[aoci.RootFile]), bytes.Fields(rootFile), bytes.Equal)
	})
}
