package index

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/state"
)

// A server with nothing to do ends in milliseconds. One that is stuck is not waited for.
const exitPatience = 5 * time.Second

// Writes reports whether a tool may change the index. Any tool that we do not know as a reader
// may: aoci_maintain can move the baseline, and a later aoci may add more.
func Writes(tool string) bool {
	readers := []string{"aoci_get_entries", "aoci_header", "aoci_overview", "aoci_rules", "aoci_search"}
	return !slices.Contains(readers, tool)
}

// Session is one running "aoci mcp". It is safe for concurrent use.
type Session struct {
	gate   *Gate
	root   string
	server *aoci.RunningServer
	// writing is held during a write, so that Close waits for it.
	writing sync.Mutex
}

// Answer is what a tool said.
type Answer struct {
	Text    string
	IsError bool
}

// Open starts aoci's server for a repository. ctx bounds only the start. Close the session.
func (g *Gate) Open(ctx context.Context, root string) (*Session, error) {
	return g.OpenFor(ctx, root, aoci.NewClient(nil))
}

// OpenFor is Open with a client that takes aoci's own requests, such as its questions to a person.
func (g *Gate) OpenFor(ctx context.Context, root string, client *mcp.Client) (*Session, error) {
	repo, err := g.Repo(ctx, root)
	if err != nil {
		return nil, err
	}
	server, err := aoci.Connect(ctx, client, repo.ServerCommand())
	if err != nil {
		return nil, err
	}
	return &Session{gate: g, root: root, server: server}, nil
}

// Call calls a tool with arguments that encode as a JSON object, or nil.
func (s *Session) Call(ctx context.Context, tool string, arguments any) (Answer, error) {
	result, err := s.Send(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return Answer{}, err
	}
	return Answer{Text: aoci.Text(result), IsError: result.IsError}, nil
}

// RemoveEntry drops the entry of a deleted file or a dropped table, for good.
func (s *Session) RemoveEntry(ctx context.Context, name string) error {
	if !state.IsTable(name) {
		name = "code:" + name
	}
	answer, err := s.Call(ctx, aoci.RemoveTool, map[string]string{"path": name})
	if err == nil && answer.IsError {
		return fault.Wrap(errors.New(answer.Text), "aoci_refused", "command", aoci.RemoveTool)
	}
	return err
}

// Send is Call with MCP's own types. A read ends when ctx does. A write waits for the gate, is
// noted, and once sent runs to its end.
func (s *Session) Send(ctx context.Context, call *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	if Writes(call.Name) {
		return s.write(ctx, call)
	}
	// The configuration may have been lost since the server started.
	if err := At(s.root).FitForAoci(ctx); err != nil {
		return nil, fault.From(err)
	}
	return s.server.CallTool(ctx, call)
}

func (s *Session) write(ctx context.Context, call *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	arguments, err := json.Marshal(call.Arguments)
	if err != nil {
		return nil, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()

	unlock, err := filelock.Lock(ctx, s.gate.lockPath(s.root))
	if err == nil {
		defer unlock()
	} else if !isUnwritable(err) {
		return nil, fault.From(err)
	}
	if err := s.gate.admit(ctx, s.root, notedWrite{Tool: call.Name, Arguments: arguments}); err != nil {
		return nil, fault.From(err)
	}
	// aoci's answer is the only sign that its write is over, and a cancelled call gets none.
	result, err := s.server.CallTool(context.WithoutCancel(ctx), call)
	if err == nil {
		result = At(s.root).excuseUnloggedRemoval(result)
		s.gate.forgetFinishedWrite(s.root)
	}
	return result, err
}

// isUnwritable finds a data folder that we may only read, as inside DSH's sandboxed shell. An
// agent's write then goes ahead under aoci's own lock alone, which a restore also waits for.
func isUnwritable(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// Ping asks whether the server still answers.
func (s *Session) Ping(ctx context.Context) error { return s.server.Ping(ctx, nil) }

// Exited is closed once the process has ended.
func (s *Session) Exited() <-chan struct{} { return s.server.Exited }

// Close waits for a write in flight, and then ends the server by closing its input.
func (s *Session) Close() {
	s.writing.Lock()
	defer s.writing.Unlock()
	stop(s.server)
}

func stop(server *aoci.RunningServer) {
	ctx, cancel := context.WithTimeout(context.Background(), exitPatience)
	defer cancel()
	server.Stop(ctx)
}
