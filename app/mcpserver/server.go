// Package mcpserver is the MCP server behind "aoci-tray mcp" and "aoci-tray call": aoci's own
// tools with one more argument, and ours beside them. Ours are in the files named tool_*.go.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/buildinfo"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/gateway"
)

const relistEvery = 2 * time.Second

// These are the versions that aoci speaks. In later ones a server cannot send a request of its own.
var protocolVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// Server answers tool calls.
type Server struct {
	*engine.Engine
	Gateway *gateway.Gateway
	// Called, if set, hears of each call that reached a project.
	Called func(slug string)
}

// Tools lists aoci's tools and ours, by name. With an error, ours are still listed.
func (s *Server) Tools(ctx context.Context) ([]*mcp.Tool, error) {
	tools, err := s.plainTools(ctx)
	for i, tool := range tools {
		tools[i] = withProject(tool)
	}
	slices.SortFunc(tools, func(a, b *mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
	return tools, err
}

// plainTools lists the tools without the project. An unchanged tool is the same pointer each time.
func (s *Server) plainTools(ctx context.Context) ([]*mcp.Tool, error) {
	theirs, err := s.Gateway.Tools(ctx)
	tools := slices.DeleteFunc(slices.Clone(theirs), func(tool *mcp.Tool) bool { return ownTools[tool.Name] != nil })
	served, _ := s.Gateway.Served()
	for _, name := range slices.Sorted(maps.Keys(ownTools)) {
		if own := ownTools[name]; own.listed == nil || own.listed(s.Store, served) {
			tools = append(tools, own.describe())
		}
	}
	return tools, err
}

// Call runs a tool. A failure of ours is a fault; aoci's protocol errors come as it sent them.
func (s *Server) Call(ctx context.Context, request gateway.Request) (*mcp.CallToolResult, error) {
	name, rest, err := takeProject(request.Arguments)
	if err != nil {
		return nil, err
	}
	project, err := s.Gateway.Route(ctx, name, request.Caller)
	if err != nil {
		return nil, err
	}
	if s.Called != nil {
		s.Called(project.Slug)
	}
	request.Project, request.Arguments = project, rest
	return s.Gateway.Counted(request, func() (*mcp.CallToolResult, error) { return s.run(ctx, request) })
}

// run runs a tool for a project that has been found.
func (s *Server) run(ctx context.Context, request gateway.Request) (*mcp.CallToolResult, error) {
	if own := ownTools[request.Tool]; own != nil {
		text, err := own.run(ctx, toolCall{Server: s, Project: request.Project}, request.Arguments)
		if err != nil {
			return nil, fault.From(err)
		}
		return textResult(text), nil
	}
	return s.relay(ctx, request)
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// handle gives our failures as results, which the model reads, and not as protocol errors.
func (s *Server) handle(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request := gateway.Request{Tool: call.Params.Name, Meta: call.Params.Meta, Caller: call.Session}
	if len(call.Params.Arguments) > 0 {
		if err := json.Unmarshal(call.Params.Arguments, &request.Arguments); err != nil {
			return s.failure(fault.Wrap(err, "gateway_arguments", "tool", request.Tool)), nil
		}
	}
	result, err := s.Call(ctx, request)
	if _, isAocis := err.(*jsonrpc.Error); isAocis || err == nil { //nolint:errorlint // A fault may wrap one.
		return result, err
	}
	return s.failure(fault.From(err)), nil
}

func (s *Server) failure(problem *fault.Error) *mcp.CallToolResult {
	result := textResult("[" + problem.Code + "] " + problem.Text(s.Store.Lang()))
	result.IsError = true
	return result
}

// Serve speaks MCP until in ends or ctx does.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	list := &listing{server: s, mcp: mcp.NewServer(
		&mcp.Implementation{Name: "aoci-tray", Version: buildinfo.Version},
		&mcp.ServerOptions{
			Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
			SupportedProtocolVersions: protocolVersions,
		},
	)}
	list.mcp.AddReceivingMiddleware(s.makeProjectOptional)
	list.update(ctx)
	session, err := list.mcp.Connect(ctx, newLines(ctx, in, out), nil)
	if err != nil {
		return err
	}
	go list.follow(ctx)
	if err := session.Wait(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// listing keeps the MCP server's tools current. The SDK tells the client of each change.
type listing struct {
	server *Server
	mcp    *mcp.Server

	tools []*mcp.Tool
	// failure is the code of the last error, which is logged only once.
	failure string
}

func (l *listing) follow(ctx context.Context) {
	ticker := time.NewTicker(relistEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			l.update(ctx)
		}
	}
}

func (l *listing) update(ctx context.Context) {
	tools, err := l.server.plainTools(ctx)
	if err != nil && fault.Code(err) != l.failure {
		slog.Warn("could not list aoci's tools", "error", err)
	}
	l.failure = fault.Code(err)
	for _, old := range l.tools {
		// While aoci is away its tools stay listed, and a call says what is wrong.
		if err != nil && ownTools[old.Name] == nil {
			tools = append(tools, old)
		}
		if !slices.ContainsFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == old.Name }) {
			l.mcp.RemoveTools(old.Name)
		}
	}
	for _, tool := range tools {
		if !slices.Contains(l.tools, tool) {
			l.mcp.AddTool(withProject(tool), l.server.handle)
		}
	}
	l.tools = tools
}
