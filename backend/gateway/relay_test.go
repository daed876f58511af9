package gateway

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// TestMain doubles as an aoci that asks its client things, as later releases do.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "--repo" {
		serveTalkatively(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

// freezable is an input that is never read again once the server's folder holds a file "frozen".
type freezable struct {
	io.ReadCloser
	root string
}

func (f freezable) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	for paths.Exists(filepath.Join(f.root, "frozen")) {
		time.Sleep(glance)
	}
	return n, err
}

//nolint:staticcheck // Roots and sampling are part of the version that aoci speaks.
func serveTalkatively(root string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "talkative"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{"2025-11-25"}})
	add := func(name string, answer func(context.Context, *mcp.CallToolRequest) (any, error)) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}},
			func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				said, err := answer(ctx, call)
				text, _ := json.Marshal(said)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, err
			})
	}
	add("approve", func(ctx context.Context, call *mcp.CallToolRequest) (any, error) {
		_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Message: "asking"})
		return call.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Approve?"})
	})
	add("roots", func(ctx context.Context, call *mcp.CallToolRequest) (any, error) {
		return call.Session.ListRoots(ctx, nil)
	})
	add("sample", func(ctx context.Context, call *mcp.CallToolRequest) (any, error) {
		return call.Session.CreateMessage(ctx, &mcp.CreateMessageParams{MaxTokens: 1})
	})
	add("aoci_header", func(_ context.Context, call *mcp.CallToolRequest) (any, error) {
		return []any{call.Params.Arguments, call.Session.InitializeParams().Capabilities.Elicitation != nil}, nil
	})
	add("aoci_search", func(ctx context.Context, _ *mcp.CallToolRequest) (any, error) {
		_ = os.WriteFile(filepath.Join(root, "begun"), nil, 0o600)
		<-ctx.Done()
		return nil, os.WriteFile(filepath.Join(root, "cancelled"), nil, 0o600)
	})
	_ = server.Run(context.Background(), &mcp.IOTransport{Reader: freezable{os.Stdin, root}, Writer: os.Stdout})
}

func talkative(t *testing.T, change func(*Options)) (*rig, store.Project) {
	r := newRig(t, change)
	path, err := os.Executable()
	require.NoError(t, err)
	r.program.Store(&aoci.Program{Path: path})
	return r, r.attach(t.TempDir())
}

func callerOf(t *testing.T, client *mcp.Client) *mcp.ServerSession {
	ours, theirs := mcp.NewInMemoryTransports()
	caller, err := mcp.NewServer(&mcp.Implementation{Name: "gateway"}, nil).Connect(t.Context(), ours, nil)
	require.NoError(t, err)
	session, err := client.Connect(t.Context(), theirs, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return caller
}

//nolint:staticcheck // As above.
func TestAocisRequestsReachTheClient(t *testing.T) {
	r, project := talkative(t, nil)
	progress := make(chan any, 1)
	client := aoci.NewClient(&mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
		CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return &mcp.CreateMessageResult{Role: "assistant", Content: &mcp.TextContent{Text: "sampled"}}, nil
		},
		ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
			progress <- note.Params.ProgressToken
		},
	})
	client.AddRoots(&mcp.Root{URI: "file:///work"})
	caller := callerOf(t, client)
	for tool, want := range map[string]string{"approve": "decline", "roots": "file:///work", "sample": "sampled"} {
		result, err := r.Call(t.Context(), Request{Project: project, Tool: tool, Caller: caller, Meta: mcp.Meta{"progressToken": "mine"}})
		require.NoError(t, err, tool)
		assert.Contains(t, aoci.Text(result), want)
	}
	assert.Equal(t, "mine", <-progress)
}

func TestAnUnansweredQuestionDoesNotHoldAWriteOpen(t *testing.T) {
	r, project := talkative(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	caller := callerOf(t, aoci.NewClient(&mcp.ClientOptions{
		ElicitationHandler: func(asked context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			cancel()
			<-asked.Done()
			return nil, asked.Err()
		},
	}))
	_, err := r.Call(ctx, Request{Project: project, Tool: "approve", Caller: caller})
	require.Error(t, err)
	assert.Contains(t, r.call(project, "aoci_header", nil), "true")
}

func TestArgumentsErrorsAndCancellationPassThrough(t *testing.T) {
	r, project := talkative(t, nil)
	result, err := r.Call(t.Context(), Request{
		Project: project, Tool: "aoci_header", Caller: callerOf(t, aoci.NewClient(nil)),
		Arguments: Arguments{"n": json.RawMessage("12345678901234567890.50")},
	})
	require.NoError(t, err)
	assert.Equal(t, `[{"n":12345678901234567890.50},false]`, aoci.Text(result))

	_, err = r.try(t.Context(), project, "unknown", nil)
	require.IsType(t, &jsonrpc.Error{}, err)
	assert.Equal(t, `unknown tool "unknown"`, err.Error())

	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = r.try(ctx, project, "aoci_search", nil) }()
	r.until(func() bool { return paths.Exists(filepath.Join(project.Root, "begun")) })
	cancel()
	r.until(func() bool { return paths.Exists(filepath.Join(project.Root, "cancelled")) })
	assert.Len(t, r.running(), 1)
}

func TestAServerThatNoLongerAnswersIsReplaced(t *testing.T) {
	r, project := talkative(t, nil)
	r.call(project, "aoci_header", nil)
	first, frozen := r.running()[0], filepath.Join(project.Root, "frozen")
	r.pool.mu.Lock()
	r.pool.timing.Answer = 100 * time.Millisecond
	r.pool.mu.Unlock()
	require.NoError(t, os.WriteFile(frozen, nil, 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := r.try(ctx, project, "aoci_header", nil)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	r.until(func() bool { return len(r.running()) == 0 })
	require.NoError(t, os.Remove(frozen))
	r.until(first.ended)
}
