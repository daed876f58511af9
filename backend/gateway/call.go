package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
	"aocitray/backend/worktree"
)

// Arguments are a tool's arguments, each as the agent wrote it.
type Arguments map[string]json.RawMessage

// Request is one call of one of aoci's tools.
type Request struct {
	Project   store.Project
	Tool      string
	Arguments Arguments
	Meta      mcp.Meta
	// Caller gets aoci's own requests and progress. It may be nil.
	Caller *mcp.ServerSession
}

func (r Request) writes() bool { return index.Writes(r.Tool) }

// Call returns aoci's result, or its protocol error, unchanged. When ctx ends, a read is
// cancelled in aoci too, while a write that has begun runs on to its end.
func (g *Gateway) Call(ctx context.Context, request Request) (*mcp.CallToolResult, error) {
	if err := worktreeRefusal(request); err != nil {
		return nil, err
	}
	program, err := g.known.current(ctx)
	if err != nil {
		return nil, err
	}
	if g.options.OneCall {
		request = joinProofs(g.options.Store, request)
	}
	server, err := g.pool.take(program, request)
	if err != nil {
		return nil, err
	}
	type answer struct {
		result *mcp.CallToolResult
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		defer g.pool.release(server)
		result, err := g.send(ctx, server, request)
		answered <- answer{result, err}
	}()
	select {
	case a := <-answered:
		return a.result, a.err
	case <-ctx.Done():
		go g.pool.retireIfStuck(server)
		return nil, ctx.Err()
	}
}

// send waits for the request's turn in a server, and sends it there.
func (g *Gateway) send(ctx context.Context, server *server, request Request) (*mcp.CallToolResult, error) {
	leave, err := server.enter(ctx, request)
	if err != nil {
		return nil, err
	}
	defer leave()
	var result *mcp.CallToolResult
	if request.writes() {
		result, err = g.write(ctx, server, request)
	} else {
		result, err = server.read(ctx, request)
	}
	_, isOurs := errors.AsType[*fault.Error](err)
	if err == nil || isOurs || errors.Is(err, ctx.Err()) {
		return result, err
	}
	refusal, isAocis := errors.AsType[*jsonrpc.Error](err)
	if isAocis && !errors.Is(err, mcp.ErrConnectionClosed) {
		return nil, refusal
	}

	// Any other error means that the process is lost, perhaps after it wrote.
	g.pool.retire(server)
	if request.writes() {
		g.history.checkSoon(request.Project)
	}
	return nil, fault.Wrap(err, "gateway_aoci_ended", "project", request.Project.Slug)
}

func (g *Gateway) write(ctx context.Context, server *server, request Request) (*mcp.CallToolResult, error) {
	done, err := g.pool.beginWrite()
	if err != nil {
		return nil, err
	}
	defer done()
	began := time.Now()
	result, err := server.call(ctx, request)
	if err == nil {
		g.history.note(request, result, began)
	}
	return result, err
}

// worktreeRefusal says why one of aoci's tools must not run in a worktree, if it must not.
// Attaching looks at these things for a project, but nobody has attached a worktree.
func worktreeRefusal(request Request) error {
	root := request.Project.Root
	switch {
	case !request.Project.InWorktree():
		return nil
	case !worktree.HasIndex(root):
		// aoci would leave files behind that stand in Git's way when the index arrives.
		return fault.New("worktree_no_index", "path", root)
	case request.writes():
		// People link what Git does not carry, and a write would follow the link to the main folder.
		return index.At(root).RefuseLinks()
	}
	return nil
}
