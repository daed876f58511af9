// Package gateway takes tool calls for any attached project to that project's "aoci mcp",
// and decides when those processes start and stop.
//
// A call is routed to its project (route.go), which its caller may leave unsaid (caller.go). It
// takes that folder's server from the pool, or starts one (pool.go, server.go), and is sent through
// the index package's gate (call.go). Reads run side by side, and a write runs alone. What the
// writes did becomes a line of history and a fresh check (history.go).
//
// The MCP server that agents speak to is app/mcpserver.
package gateway

import (
	"context"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// Options say what a gateway serves.
type Options struct {
	Store *store.Store
	Aoci  ProgramSource
	// Refresh has a project checked after its index changed. It must not wait for the check.
	Refresh func(store.Project)
	// Offered, if set, says whether the DSH profile that started us is to have a project.
	Offered func(store.Project) bool
	// Folder is where the agent started us. It is empty under DSH, whose folder is no conversation's.
	Folder string
	// OneCall says that the agent's next call will go to another process.
	OneCall bool
	// Timing defaults to DefaultTiming.
	Timing Timing
}

// Timing holds the waits of a gateway.
type Timing struct {
	// Idle is how long an unused server is kept.
	Idle time.Duration
	// Unattested replaces Idle while an overview waits for its attestation.
	Unattested time.Duration
	// Answer is how long a server may take to greet us, or to show that it is not stuck.
	Answer time.Duration
	// Settle and BetweenBatches are the quiet after which an index update counts as over:
	// the first when aoci has no more work for the agent, the second when it has.
	Settle, BetweenBatches time.Duration
	// Sweep is how often servers are looked over.
	Sweep time.Duration
}

// DefaultTiming suits a model, which may think for minutes between two calls.
func DefaultTiming() Timing {
	return Timing{
		Idle: 30 * time.Minute, Unattested: 24 * time.Hour, Answer: time.Minute,
		Settle: 5 * time.Second, BetweenBatches: 5 * time.Minute, Sweep: 5 * time.Second,
	}
}

// Gateway serves the attached projects. Close it, so that writes finish and are recorded.
type Gateway struct {
	options Options
	known   *lastKnown
	pool    *pool
	history *history
	tools   *toolList
	close   func()
}

// New returns a gateway. It starts no process.
func New(options Options) *Gateway {
	if options.Timing == (Timing{}) {
		options.Timing = DefaultTiming()
	}
	known := &lastKnown{store: options.Store, aoci: options.Aoci}
	gate := index.NewGate(options.Store, known.verified)
	g := &Gateway{
		options: options,
		known:   known,
		history: newHistory(options),
		pool:    &pool{timing: options.Timing, gate: gate},
		tools:   &toolList{known: known, locales: map[string]string{}},
	}
	closing := make(chan struct{})
	g.close = sync.OnceFunc(func() {
		close(closing)
		// The history goes first: a write in flight may outlast the four seconds that DSH gives us.
		g.history.flush()
		g.pool.close()
		g.history.close()
	})
	go g.sweepUntil(closing)
	return g
}

// Close waits for the writes in flight, records them, and stops every server.
func (g *Gateway) Close() { g.close() }

func (g *Gateway) sweepUntil(closing <-chan struct{}) {
	ticker := time.NewTicker(g.options.Timing.Sweep)
	defer ticker.Stop()
	for {
		select {
		case <-closing:
			return
		case <-ticker.C:
			if served, err := g.Served(); err == nil {
				g.pool.sweep(served)
			}
		}
	}
}

// Program returns the installed aoci, verified.
func (g *Gateway) Program(ctx context.Context) (aoci.Program, error) { return g.known.verified(ctx) }
