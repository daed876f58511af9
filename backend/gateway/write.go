package gateway

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
)

func (r Request) writes() bool { return index.Writes(r.Tool) }

// WritingLock names the file lock that a gateway holds during a write. Whoever has created
// the stop file and then finds this lock free knows that no write runs and none will begin.
func WritingLock(stopFile string) string { return stopFile + ".writing" }

func (g *Gateway) write(ctx context.Context, server *server, request Request) (*mcp.CallToolResult, error) {
	if stopFile := g.options.StopFile; stopFile != "" {
		unlock, err := filelock.Lock(ctx, WritingLock(stopFile))
		if err != nil {
			return nil, fault.From(err)
		}
		defer unlock()
		if paths.Exists(stopFile) {
			return nil, fault.New("gateway_job_stopped")
		}
	}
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
