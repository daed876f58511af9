package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/gateway"
)

// BriefTool is the name under which the bridge asks for the brief too.
const BriefTool = "aoci_brief"

type briefArguments struct {
	Folder string `json:"folder,omitempty"`
}

type changesArguments struct {
	Since string `json:"since" jsonschema:"Index hash from a brief, overview or this tool"`
}

func init() {
	register(tool[briefArguments]{
		Name:        BriefTool,
		Description: "The project in 16 KB: state, folders, key entries, commits, notes. Or one folder's entries.",
		Run: func(ctx context.Context, call toolCall, args briefArguments) (any, error) {
			return call.Brief(ctx, call.Project, args.Folder)
		},
	})
	register(tool[changesArguments]{
		Name:        "aoci_changes",
		Description: "Entries written or removed since you read the index, and the files that are stale now.",
		Run: func(ctx context.Context, call toolCall, args changesArguments) (any, error) {
			return call.Briefs.Changes(ctx, call.Project.Root, args.Since)
		},
	})
}

// relay passes a call on to aoci. The hash in an overview is noted, so that aoci_changes takes it.
func (s *Server) relay(ctx context.Context, request gateway.Request) (*mcp.CallToolResult, error) {
	result, err := s.Gateway.Call(ctx, request)
	if err == nil && !result.IsError && request.OpensOverview() {
		s.Briefs.NoteOverview(request.Project.Root, aoci.Text(result))
	}
	return result, err
}
