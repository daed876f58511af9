package repair

import (
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// ShowIndex adds the index's files to a sparse checkout that hides them.
func (s *Service) ShowIndex(ctx context.Context, p store.Project) (state.Status, error) {
	return s.repair(ctx, p, func() error {
		if !index.At(p.Root).Hidden(ctx) {
			return nil
		}
		return s.gate.Hold(ctx, p.Root, func() error {
			// Once begun it finishes: a killed git leaves its lock behind.
			return git.Repo{Root: p.Root}.Unhide(context.WithoutCancel(ctx), aoci.StateDir, aoci.Volumes()...)
		})
	})
}
