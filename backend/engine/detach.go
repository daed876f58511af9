package engine

import (
	"context"
	"errors"

	"aocitray/backend/dsh"
	"aocitray/backend/search"
)

// Detach removes a project, with what we hold for it outside its folder.
func (e *Engine) Detach(ctx context.Context, slugOrPath string, undoSetup bool) (dsh.Report, error) {
	p, err := e.Store.Project(slugOrPath)
	if err != nil {
		return dsh.Report{}, err
	}
	report, err := e.Projects.Detach(ctx, p, undoSetup)
	if err != nil {
		return report, err
	}
	return report, errors.Join(e.Databases.ForgetSecrets(p.Slug), search.Forget(e.Store, p.Root))
}
