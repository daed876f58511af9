package author

import (
	"context"
	"sync"

	"aocitray/backend/dsh/model"
)

// startingModel is a DSH that starts while other work goes on.
type startingModel struct {
	abandon context.CancelFunc
	started sync.WaitGroup
	model   Model
	account model.Account
	err     error
}

func (r *Runner) startModel(ctx context.Context) *startingModel {
	s := &startingModel{}
	ctx, s.abandon = context.WithCancel(ctx)
	s.started.Go(func() { s.model, s.account, s.err = r.StartModel(ctx) })
	return s
}

func (s *startingModel) wait() (Model, *model.Account, error) {
	s.started.Wait()
	if s.err != nil {
		return nil, nil, s.err
	}
	return s.model, &s.account, nil
}

func (s *startingModel) close() {
	s.abandon()
	if running, _, err := s.wait(); err == nil {
		running.Close()
	}
}
