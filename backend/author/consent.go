package author

import (
	"unicode/utf8"

	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Options say what kind of job is wanted.
type Options struct {
	// Limit, if above zero, makes the job a trial: it drafts that many entries, to be looked at
	// and used by the next job, and leaves the index as it is.
	Limit int `json:"limit,omitempty"`
	// Rewrite names files and folders. The job then writes their entries again, and no others.
	Rewrite []string `json:"rewrite,omitempty"`
	// Hint tells the model what the person wants of a rewrite.
	Hint string `json:"hint,omitempty"`

	// undoes is the id of the job whose changes are to be taken back.
	undoes string
}

// The hint is sent with every file, so it must be short.
const longestHint = 1000

// isRewrite is true for an undo too.
func (o Options) isRewrite() bool { return len(o.Rewrite) > 0 || o.undoes != "" }

func (o Options) check() error {
	if utf8.RuneCountInString(o.Hint) > longestHint {
		return fault.New("rewrite_hint_too_long", "limit", longestHint)
	}
	return nil
}

// Consent is what the person agreed to. A job keeps to that model and near that cost.
type Consent struct {
	Cost   Cost         `json:"cost"`
	Choice model.Choice `json:"choice"`
	Options

	// Only Unasked sets these.
	unasked bool
	ceiling int64
}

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
