package gateway

import (
	"context"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/platform/paths"
)

// Every other tool counts as a write: aoci_maintain can move the baseline, and a later aoci may add more.
var readingTools = []string{"aoci_get_entries", "aoci_header", overviewTool, "aoci_rules", "aoci_search"}

func (r Request) writes() bool { return !slices.Contains(readingTools, r.Tool) }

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
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	began := time.Now()
	// aoci's answer is the only sign that its write is over, and a cancelled call gets none.
	result, err := server.call(context.WithoutCancel(ctx), request)
	if err == nil {
		g.history.note(request, result, began)
	}
	return result, err
}
