package gateway

import (
	"context"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
)

// relay takes aoci's requests and progress to the agent's client.
type relay struct {
	caller *mcp.ServerSession
	// write is the context of the write in flight. A question that it asks ends when the agent
	// gives the write up, or aoci would wait for an answer for ever.
	write atomic.Pointer[context.Context]
}

// client claims just what the agent's client can do, so aoci behaves as if it were connected directly.
func (r *relay) client() *mcp.Client {
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}
	if r.caller == nil {
		return aoci.NewClient(options)
	}
	if params := r.caller.InitializeParams(); params != nil && params.Capabilities != nil {
		options.Capabilities = params.Capabilities
	}
	options.ProgressNotificationHandler = func(ctx context.Context, request *mcp.ProgressNotificationClientRequest) {
		_ = r.caller.NotifyProgress(ctx, request.Params)
	}
	if options.Capabilities.Elicitation != nil {
		options.ElicitationHandler = func(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return ask(ctx, r, r.caller.Elicit, request.Params)
		}
	}
	client := aoci.NewClient(options)
	client.AddReceivingMiddleware(r.passOn)
	return client
}

//nolint:staticcheck // MCP is retiring roots and sampling, but aoci speaks a version that has them.
func (r *relay) passOn(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch params := request.GetParams().(type) {
		case *mcp.ListRootsParams:
			return ask(ctx, r, r.caller.ListRoots, params)
		case *mcp.CreateMessageWithToolsParams:
			return ask(ctx, r, r.caller.CreateMessageWithTools, params)
		}
		return next(ctx, method, request)
	}
}

func ask[P, R any](ctx context.Context, r *relay, send func(context.Context, P) (R, error), params P) (R, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if write := r.write.Load(); write != nil {
		defer context.AfterFunc(*write, cancel)()
	}
	return send(ctx, params)
}
