package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
)

// maxReads may run side by side in one server.
const maxReads = 16

// server is one "aoci mcp". It is never killed once it has been asked something, and it must
// outlive us in mid-write if we are. So it has no pipe to us that it could write to and die of
// SIGPIPE: its error stream is the null device, and a write runs alone, with no other answer due.
type server struct {
	root    string
	program aoci.Program
	relay   *relay
	turns   *semaphore.Weighted

	// session and failure are set when started is closed.
	started chan struct{}
	abandon context.CancelFunc
	session *aoci.Session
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
		root: request.Project.Root, program: program, relay: &relay{caller: request.Caller},
		turns: semaphore.NewWeighted(maxReads), started: make(chan struct{}), abandon: cancel,
	}
	go func() {
		defer close(s.started)
		defer cancel()
		verified, err := p.verified(ctx)
		if err != nil {
			s.failure = fault.From(err)
			return
		}
		session, err := aoci.Connect(ctx, s.relay.client(), verified.In(s.root).ServerCommand())
		if s.session = session; err != nil {
			s.failure = fault.Wrap(err, "gateway_aoci_wont_serve", "project", request.Project.Slug)
		}
	}()
	return s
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
	return isClosed(s.started) && (s.failure != nil || isClosed(s.session.Exited))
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
	return s.session.CallTool(ctx, params)
}

// stop closes the server's input, and waits for its end no longer than ctx lasts.
func (s *server) stop(ctx context.Context) {
	s.abandon()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if <-s.started; s.failure == nil {
			s.session.Stop(ctx)
		}
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
	}
}
