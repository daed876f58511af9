package gateway

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/index"
)

func (r Request) writes() bool { return index.Writes(r.Tool) }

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
