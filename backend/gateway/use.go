package gateway

import (
	"errors"
	"log/slog"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/usage"
)

// Counted makes a call of any tool, aoci's or ours, and notes it in the project's usage.
// The call does not depend on that: DSH's sandbox may close our data folder.
func (g *Gateway) Counted(request Request, call func() (*mcp.CallToolResult, error)) (*mcp.CallToolResult, error) {
	log := usage.Of(g.options.Store, request.Project)
	var unnoted error
	if request.inUpdate() {
		unnoted = log.BeginWriting()
	}
	result, err := call()
	if err == nil && !result.IsError {
		unnoted = errors.Join(unnoted, noteUse(log, request, result))
	}
	if unnoted != nil {
		slog.Debug("could not count a call", "project", request.Project.Slug, "error", unnoted)
	}
	return result, err
}

// inUpdate is narrower than writes, which takes every tool that it does not know for a writer.
// An update in a worktree is none of the project's.
func (r Request) inUpdate() bool {
	if r.Project.InWorktree() {
		return false
	}
	return r.Tool == aoci.MaintainTool || r.Tool == aoci.UpdateTool || r.Tool == aoci.RemoveTool
}

func noteUse(log usage.Log, request Request, result *mcp.CallToolResult) error {
	switch {
	case request.OpensOverview(), request.Tool == "aoci_brief":
		return log.Count(usage.Overview, time.Now())
	case request.Tool == "aoci_search", request.Tool == "repo_search":
		return log.Count(usage.Search, time.Now())
	case request.inUpdate() && endsUpdate(result):
		return log.EndWriting()
	}
	return nil
}

// endsUpdate is false while aoci's answer gives the agent more to write, or to mend.
func endsUpdate(result *mcp.CallToolResult) bool {
	said, inProse := outcomeOf(result)
	return inProse || said.Aligned || said.Applied > 0 && said.Remaining == 0
}
