package diagnose

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
)

const (
	trialTimeout = 30 * time.Second
	// trialLasts keeps a screen that asks every few seconds from starting a server each time.
	trialLasts   = time.Minute
	trialsAtOnce = 4
)

// Trials remembers what happened when servers were started as their rows say. A result belongs to
// a row's config, so it is void once that is edited. The zero value is ready for use.
type Trials struct {
	running sync.Mutex
	results sync.Map
}

type trial struct {
	problem *fault.Error
	at      time.Time
}

func trialKey(r *discover.Plugin) string {
	config, _ := json.Marshal(r.Value["config"])
	return string(config)
}

func (t *Trials) last(r *discover.Plugin) trial {
	found, _ := t.results.Load(trialKey(r))
	result, _ := found.(trial)
	return result
}

// Forget drops all results.
func (t *Trials) Forget() { t.results.Clear() }

// Run starts the server of each connection whose files look sound, and asks it for aoci's tools.
// Unless all is set, it spares those that are just as we wrote them and have not failed.
func (t *Trials) Run(ctx context.Context, connections []Connection, all bool) {
	t.running.Lock()
	defer t.running.Unlock()
	due := map[string]*discover.Plugin{}
	for _, c := range connections {
		if c.row == nil || !c.OK && c.State != Failing {
			continue
		}
		inDoubt := c.State == Edited || c.State == Foreign || c.State == Failing
		if all || inDoubt && time.Since(t.last(c.row).at) > trialLasts {
			due[trialKey(c.row)] = c.row
		}
	}
	var group errgroup.Group
	group.SetLimit(trialsAtOnce)
	for key, r := range due {
		group.Go(func() error {
			problem := start(ctx, r)
			if ctx.Err() == nil {
				t.results.Store(key, trial{problem, time.Now()})
			}
			return nil
		})
	}
	_ = group.Wait() // Each failure is in its result.
}

func start(ctx context.Context, r *discover.Plugin) *fault.Error {
	cmd, err := commandOf(r)
	if err != nil {
		return nil // Only DSH can work out a scripted command.
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	if _, err := aoci.Handshake(ctx, cmd); err != nil {
		problem := fault.New("dsh_row_failed", "id", r.ID, "path", r.Layer.Path)
		problem.Detail = cmp.Or(fault.From(err).Detail, err.Error())
		return problem
	}
	return nil
}
