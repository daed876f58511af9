package attach

import (
	"context"
	"errors"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/store"
)

// Trust tells Git to accept the one repository that path lies in, although another account owns it.
func (s *Service) Trust(ctx context.Context, path string) error {
	_, err := git.Open(ctx, path)
	if fault.Code(err) != fault.GitOwnership {
		return err
	}
	root := fault.From(err).Args["path"]
	if err := s.store.Record(store.Change{Kind: store.ChangeGitTrust, Target: root}); err != nil {
		return err
	}
	return git.Trust(ctx, root)
}

// WithdrawTrust takes back every Trust.
func (s *Service) WithdrawTrust(ctx context.Context) error {
	changes, err := s.store.Changes.Read()
	for _, change := range changes.OfKind(store.ChangeGitTrust) {
		if failed := git.Distrust(ctx, change.Target); failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		err = errors.Join(err, s.store.Forget(change))
	}
	return err
}
