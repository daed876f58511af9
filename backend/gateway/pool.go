package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// A server with nothing to do ends in milliseconds; a stuck one is not waited for.
const exitPatience = time.Second

// pool holds the running servers. Its lock is never held while a process is waited for,
// so one stuck project cannot block another.
type pool struct {
	timing Timing
	gate   *index.Gate

	mu      sync.Mutex
	servers []*server
	closed  bool
	writes  sync.WaitGroup
}

// take returns the server for a request, and starts one if need be. Release it afterwards.
func (p *pool) take(program aoci.Program, request Request) (*server, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, fault.New("gateway_closing")
	}
	var current, reading *server
	for _, s := range p.servers {
		if s.root != request.Project.Root || s.retired || s.ended() {
			continue
		}
		s.replaced = s.program != program
		if !s.replaced {
			current = s
		}
		if s.unattested.Load() && request.continuesOverview() {
			reading = s
		}
	}
	// An overview in progress ends in the process that began it, even after aoci was upgraded.
	chosen := cmp.Or(reading, current)
	if chosen == nil {
		chosen = p.start(program, request)
		p.servers = append(p.servers, chosen)
	}
	chosen.calls++
	return chosen, nil
}

func (p *pool) release(s *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.calls--
	s.lastUsed = time.Now()
}

// beginWrite makes close wait until done is called.
func (p *pool) beginWrite() (done func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, fault.New("gateway_closing")
	}
	p.writes.Add(1)
	return p.writes.Done, nil
}

// retire sends a server no more calls. It is stopped when its last one has returned.
func (p *pool) retire(s *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.retired = true
}

// retireIfStuck looks at a server whose caller gave up, so that the next call need not wait on it too.
func (p *pool) retireIfStuck(s *server) {
	ctx, cancel := context.WithTimeout(context.Background(), p.timing.Answer)
	defer cancel()
	// The ping may hang on a full pipe, so the deadline retires the server by itself.
	defer context.AfterFunc(ctx, func() { p.retire(s) })()
	if s.await(ctx) == nil && errors.Is(s.session.Ping(ctx), context.DeadlineExceeded) {
		p.retire(s)
	}
}

// sweep stops the servers that nobody needs any more.
func (p *pool) sweep(served []store.Project) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.servers = slices.DeleteFunc(p.servers, func(s *server) bool {
		wanted := slices.ContainsFunc(served, func(project store.Project) bool { return project.Root == s.attached })
		if s.calls > 0 || wanted && p.keeps(s) {
			return false
		}
		go s.stop(context.Background())
		return true
	})
}

func (p *pool) keeps(s *server) bool {
	switch idle := time.Since(s.lastUsed); {
	case s.retired || s.ended():
		return false
	case s.unattested.Load():
		return idle < p.timing.Unattested
	default:
		return !s.replaced && idle < p.timing.Idle
	}
}

func (p *pool) close() {
	p.mu.Lock()
	servers := p.servers
	p.servers, p.closed = nil, true
	p.mu.Unlock()
	p.writes.Wait()

	ctx, cancel := context.WithTimeout(context.Background(), exitPatience)
	defer cancel()
	var stopping sync.WaitGroup
	for _, s := range servers {
		stopping.Go(func() { s.stop(ctx) })
	}
	stopping.Wait()
}
