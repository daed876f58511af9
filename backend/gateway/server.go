package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// maxReads may run side by side in one server.
const maxReads = 16

// server is one "aoci mcp". It is never killed once it has been asked something, and it must
// outlive us in mid-write if we are. So it has no pipe to us that it could write to and die of
// SIGPIPE: its error stream is the null device, and a write runs alone, with no other answer due.
type server struct {
	root string
	// attached is the project's own folder. It differs from root in a worktree.
	attached string
	program  aoci.Program
	relay    *relay
	turns    *semaphore.Weighted

	// session and failure are set when started is closed.
	started chan struct{}
	abandon context.CancelFunc
	session *index.Session
	failure error

	// opened is true once it has begun an overview, and unattested until that is vouched for.
	opened, unattested atomic.Bool

	// The pool's lock guards these.
	calls             int
	lastUsed          time.Time
	retired, replaced bool
}

// start returns at once; the process comes up meanwhile.
func (p *pool) start(program aoci.Program, request Request) *server {
	ctx, cancel := context.WithTimeout(context.Background(), p.timing.Answer)
	s := &server{
		root: request.Project.Root, attached: request.Project.AttachedRoot(),
		program: program, relay: &relay{caller: request.Caller},
		turns: semaphore.NewWeighted(maxReads), started: make(chan struct{}), abandon: cancel,
	}
	go func() {
		defer close(s.started)
		defer cancel()
		session, err := p.gate.OpenFor(ctx, s.root, s.relay.client())
		s.session, s.failure = session, startFault(err, request.Project)
	}()
	return s
}

// startFault names the project whose aoci would not serve. Any other cause, such as a lost
// configuration, has a better next step of its own.
func startFault(err error, project store.Project) error {
	switch fault.Code(err) {
	case "":
		return nil
	case fault.AociWontStart, fault.AociHandshake, fault.TimedOut, fault.Cancelled:
		return fault.Wrap(err, "gateway_aoci_wont_serve", "project", project.Slug)
	}
	return fault.From(err)
}

func (s *server) await(ctx context.Context) error {
	select {
	case <-s.started:
		return s.failure
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) ended() bool {
	return isClosed(s.started) && (s.failure != nil || isClosed(s.session.Exited()))
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// enter waits for the server and for the request's turn in it.
func (s *server) enter(ctx context.Context, request Request) (leave func(), err error) {
	if err := s.await(ctx); err != nil {
		return nil, err
	}
	weight := int64(1)
	if request.writes() {
		weight = maxReads
	}
	if err := s.turns.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	if request.writes() {
		s.relay.write.Store(&ctx)
	}
	return func() {
		s.relay.write.Store(nil)
		s.turns.Release(weight)
	}, nil
}

func (s *server) call(ctx context.Context, request Request) (*mcp.CallToolResult, error) {
	params := &mcp.CallToolParams{Meta: request.Meta, Name: request.Tool}
	if request.Arguments != nil {
		params.Arguments = request.Arguments
	}
	return s.session.Send(ctx, params)
}

// stop closes the server's input, and waits for its end no longer than ctx lasts.
func (s *server) stop(ctx context.Context) {
	s.abandon()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		<-s.started
		if s.failure == nil {
			s.session.Close()
		}
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
	}
}
