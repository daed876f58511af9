package repair

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// gitState is aoci's files on the disk and in Git's staging area.
type gitState struct {
	Head   string        `json:"head"`
	Staged []git.Staged  `json:"staged"`
	Files  index.Version `json:"files"`
}

func takeGitState(ctx context.Context, root string) (gitState, error) {
	repo := git.Repo{Root: root}
	head, headErr := repo.Head(ctx)
	staged, stagedErr := repo.Staged(ctx, aoci.IndexFiles())
	files, filesErr := index.At(root).Version()
	return gitState{Head: head, Staged: staged, Files: files}, errors.Join(headErr, stagedErr, filesErr)
}

func (m gitState) equals(other gitState) bool {
	return m.Head == other.Head && slices.Equal(m.Staged, other.Staged) && len(m.Files.Differences(other.Files)) == 0
}

// combination is the note of a repository's last Combine.
type combination struct {
	Before gitState `json:"before"`
	After  gitState `json:"after"`
}

func (s *Service) combinationPath(root string) string {
	return s.store.Path(store.CombinedFolder, index.Key(root)+".json")
}

func (s *Service) saveCombination(ctx context.Context, root string, before gitState) error {
	after, err := takeGitState(ctx, root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(combination{Before: before, After: after})
	if err != nil {
		return err
	}
	return atomicfile.Write(s.combinationPath(root), data, 0o600)
}

// undoable returns the last combination while undoing it would lose nothing, and else nil.
func (s *Service) undoable(ctx context.Context, root string) (*combination, error) {
	data, err := atomicfile.Read(s.combinationPath(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var last combination
	if err != nil || json.Unmarshal(data, &last) != nil {
		return nil, err
	}
	now, err := takeGitState(ctx, root)
	if err != nil || !now.equals(last.After) {
		return nil, err
	}
	return &last, nil
}

// GitStanding says what the person can do with the index in Git.
type GitStanding struct {
	// Combined is true while UndoCombine would work.
	Combined bool `json:"combined"`
	// Merging is true until the person has finished their merge. Nothing can be saved before that.
	Merging bool `json:"merging"`
}

// InGit looks at the repository. It runs no aoci.
func (s *Service) InGit(ctx context.Context, p store.Project) (GitStanding, error) {
	merging, err := git.Repo{Root: p.Root}.Merging(ctx)
	if err != nil {
		return GitStanding{}, err
	}
	last, err := s.undoable(ctx, p.Root)
	return GitStanding{Combined: last != nil, Merging: merging}, err
}

// UndoCombine brings the conflict back, as Git left it. That is possible until the merge is
// finished or the index changes again.
func (s *Service) UndoCombine(ctx context.Context, p store.Project) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		last, err := s.undoable(ctx, p.Root)
		if err != nil {
			return err
		}
		if last == nil {
			return fault.New("combine_not_undoable")
		}
		// Git goes first: once it has the conflict again, combining mends whatever is on the disk.
		ctx := context.WithoutCancel(ctx)
		if err := (git.Repo{Root: p.Root}).SetStaged(ctx, aoci.IndexFiles(), last.Before.Staged); err != nil {
			return err
		}
		if err := s.putBack(ctx, p.Root, last.Before.Files); err != nil {
			return err
		}
		return atomicfile.Remove(s.combinationPath(p.Root))
	})
}
