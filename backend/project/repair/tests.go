package repair

import (
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/lists"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// AcknowledgeTests records that the person has seen the test changes of a run, provided that
// no other test file has changed since.
func (s *Service) AcknowledgeTests(ctx context.Context, p store.Project, shownRunID string) (state.Status, error) {
	shown, err := s.history.Evidence(p, shownRunID)
	if err != nil {
		return state.Status{}, err
	}
	return s.repair(ctx, p, func() error {
		now, err := s.checkAtRest(ctx, p)
		if err != nil || !now.Report.Has("observed_pending") {
			return err
		}
		if unseen := lists.Without(now.Evidence.Tests.Paths(), shown.Tests.Paths()); len(unseen) > 0 {
			return fault.New("review_outdated")
		}
		err = s.gate.Change(ctx, p.Root, func(repo aoci.Repo) error { return repo.AcknowledgeTests(ctx, personName()) })
		return testsFault(ctx, p.Root, now.Evidence.Tests, err)
	})
}

// testsFault explains a refusal. An old aoci loses count of the tests while Git still lists a deleted one.
func testsFault(ctx context.Context, root string, tests state.Drift, err error) error {
	refusal := aoci.Refused(err)
	if refusal == nil {
		return err
	}
	if deleted, _ := unstagedDeletions(ctx, root, tests.Removed); len(deleted) > 0 {
		return fault.Wrap(refusal, "tests_deletion_unstaged", "path", deleted[0])
	}
	return fault.Wrap(refusal, "tests_refused")
}

// StageDeletedTests tells Git that the deleted tests of a run are gone. It stages nothing else, and commits nothing.
func (s *Service) StageDeletedTests(ctx context.Context, p store.Project, shownRunID string) error {
	shown, err := s.history.Evidence(p, shownRunID)
	if err != nil {
		return err
	}
	deleted, err := unstagedDeletions(ctx, p.Root, shown.Tests.Removed)
	if err != nil || len(deleted) == 0 {
		return err
	}
	names := []byte(strings.Join(deleted, "\x00") + "\x00")
	_, err = git.Repo{Root: p.Root}.Feed(ctx, names, "update-index", "--remove", "-z", "--stdin")
	return err
}

func unstagedDeletions(ctx context.Context, root string, among []string) ([]string, error) {
	deleted, err := git.Repo{Root: root}.List(ctx, "ls-files", "-z", "--deleted")
	return slices.DeleteFunc(deleted, func(file string) bool { return !slices.Contains(among, file) }), err
}
