package author

import (
	"context"

	"aocitray/backend/fault"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Unasked returns the consent for a job that nobody is there to confirm. Such a job sends no
// request that it expects to take it past ceiling tokens, and never makes a first build.
func (c Consent) Unasked(ceiling int64) Consent {
	c.unasked, c.ceiling = true, ceiling
	return c
}

func (c Consent) trigger() store.Trigger {
	if c.unasked {
		return store.TriggerAuto
	}
	return store.TriggerPerson
}

// allowance is how many tokens the job may spend before the person is asked again.
func (c Consent) allowance() int64 {
	if c.unasked {
		return min(c.Cost.allowance(), c.ceiling)
	}
	return c.Cost.allowance()
}

// hindrance is asked after each of a job's checks, since an index can be thrown away at any time.
func (j *job) hindrance(ctx context.Context, status state.Status) error {
	if err := hindrance(ctx, j.project, status); err != nil {
		return err
	}
	if j.consent.unasked && status.State != state.Drifted {
		return fault.New("job_not_ready", "project", j.project.Name)
	}
	return nil
}
