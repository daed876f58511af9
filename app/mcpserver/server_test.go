package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/gateway"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

const patience, glance = time.Minute, 10 * time.Millisecond

type installation struct{ atomic.Pointer[aoci.Program] }

func (i *installation) Recorded() aoci.Program {
	program, _ := i.Program(context.Background())
	return program
}

func (i *installation) Program(context.Context) (aoci.Program, error) {
	if program := i.Load(); program != nil {
		return *program, nil
	}
	return aoci.Program{}, fault.New("aoci_not_installed")
}

// served is a server in this process, and the client's ends of its streams.
type served struct {
	store *store.Store
	aoci  installation
	in    io.WriteCloser
	out   io.ReadCloser
}

func serve(t *testing.T, program *aoci.Program) *served {
	s := &served{store: store.Open(machinetest.Isolate(t).DataDir)}
	s.aoci.Store(program)
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	s.in, s.out = toServer, fromServer
	server := &Server{Engine: engine.New(s.store), Gateway: gateway.New(gateway.Options{Store: s.store, Aoci: &s.aoci})}
	ended := make(chan error, 1)
	go func() {
		defer out.Close()
		ended <- server.Serve(context.Background(), in, out)
	}()
	t.Cleanup(func() {
		_ = toServer.Close()
		go func() { _, _ = io.Copy(io.Discard, fromServer) }()
		assert.NoError(t, <-ended)
		server.Gateway.Close()
	})
	return s
}

func (s *served) attach(t *testing.T, slug, root string) {
	require.NoError(t, s.store.Projects.Update(func(p *store.Projects) {
		p.Items = append(p.Items, store.Project{Slug: slug, Root: root})
	}))
}

func (s *served) connect(t *testing.T, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := aoci.NewClient(options).Connect(t.Context(), &mcp.IOTransport{Reader: io.NopCloser(s.out), Writer: s.in}, nil)
	require.NoError(t, err)
	return session
}

func listed(t testing.TB, session *mcp.ClientSession) map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func callTool(t testing.TB, session *mcp.ClientSession, name string, arguments any) *mcp.CallToolResult {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(t, err)
	return result
}

func TestAocisToolsAndResultsAreUnchangedButForTheProject(t *testing.T) {
	program := aocitest.Program(t)
	s := serve(t, &program)
	ours := s.connect(t, nil)
	root := aocitest.Indexed(t, program, "shop")
	s.attach(t, "shop", root)
	direct := aocitest.Connect(t, program, root).ClientSession

	tools := listed(t, ours)
	for name, want := range listed(t, direct) {
		schema := tools[name].InputSchema.(map[string]any)
		required := schema["required"].([]any)
		require.Equal(t, ProjectArgument, required[len(required)-1])
		delete(schema["properties"].(map[string]any), ProjectArgument)
		schema["required"] = required[:len(required)-1]
		for _, schema := range []map[string]any{schema, want.InputSchema.(map[string]any)} {
			maps.DeleteFunc(schema, func(_ string, value any) bool { return slices.Contains([]string{"[]", "map[]"}, fmt.Sprint(value)) })
		}
		assert.Equal(t, want, tools[name])
	}
	for name, arguments := range map[string]map[string]any{
		"aoci_rules": {}, "aoci_search": {"keyword": "<a.go> 中"}, "aoci_overview": {"cursor": "wrong"}, "aoci_get_entries": {"no_such": 1},
	} {
		want := callTool(t, direct, name, arguments)
		arguments[ProjectArgument] = root
		assert.Equal(t, want, callTool(t, ours, name, arguments), name)
	}
}

func TestOurFailuresAreResultsThatTheModelCanActOn(t *testing.T) {
	s := serve(t, new(aocitest.StandIn(t)))
	s.attach(t, "shop", t.TempDir())
	session := s.connect(t, nil)
	for want, arguments := range map[string]any{
		"[gateway_project_needed]":   map[string]any{"project": 7},
		"[gateway_project_relative]": map[string]any{"project": "."},
		"aoci-tray attach":           map[string]any{"project": t.TempDir()},
		"[gateway_arguments]":        []int{1},
		"colour":                     map[string]any{"project": "shop", "colour": "red"},
	} {
		result := callTool(t, session, "aoci_status", arguments)
		assert.True(t, result.IsError, want)
		assert.Contains(t, aoci.Text(result), want)
	}
}

func TestTheListFollowsAociAndTheProjectsWithoutARestart(t *testing.T) {
	register(tool[struct{}]{Name: "while_attached", Listed: func(_ *store.Store, served []store.Project) bool { return len(served) > 0 }})
	t.Cleanup(func() { delete(ownTools, "while_attached") })
	s := serve(t, nil)
	changed := make(chan struct{}, 100)
	session := s.connect(t, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} }})
	require.Contains(t, listed(t, session), "aoci_status")
	require.NotContains(t, listed(t, session), "aoci_rules")

	s.attach(t, "shop", t.TempDir())
	s.aoci.Store(new(aocitest.StandIn(t)))
	for tools := listed(t, session); tools["aoci_rules"] == nil || tools["while_attached"] == nil; tools = listed(t, session) {
		<-changed
	}

	s.aoci.Store(nil)
	assert.Contains(t, aoci.Text(callTool(t, session, "aoci_rules", map[string]any{"project": "shop"})), "[aoci_not_installed]")
	require.NoError(t, s.store.UpdateProject("shop", func(p *store.Project) { p.Paused = true }))
	for listed(t, session)["while_attached"] != nil {
		<-changed
	}
	assert.Contains(t, listed(t, session), "aoci_rules", "aoci's tools stay while it is away")
}

func TestAProjectThatDoesNotRespondDoesNotHoldUpTheList(t *testing.T) {
	register(tool[struct{}]{Name: "hanging", Listed: func(*store.Store, []store.Project) bool {
		<-t.Context().Done()
		return true
	}})
	t.Cleanup(func() { delete(ownTools, "hanging") })
	assert.Contains(t, listed(t, serve(t, nil).connect(t, nil)), "aoci_status")
}

type answer struct {
	ID     any
	Result json.RawMessage
	Error  *jsonrpc.Error
}

const greeting = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// exchange sends the lines after a greeting, ends the input, and returns every answer but the greeting's.
func (s *served) exchange(t *testing.T, lines ...string) (answers []answer) {
	go func() {
		_, _ = io.WriteString(s.in, greeting+"\n"+strings.Join(lines, "\n"))
		_ = s.in.Close()
	}()
	for out := bufio.NewReader(s.out); ; {
		line, err := out.ReadBytes('\n')
		if err != nil {
			return answers
		}
		var a answer
		require.NoError(t, json.Unmarshal(line, &a), "%.200s", line)
		if a.ID != "hello" {
			answers = append(answers, a)
		}
	}
}

const lastPing = `{"jsonrpc":"2.0","id":"last","method":"ping"}`

func TestABadMessageGetsAnErrorAndTheNextIsServed(t *testing.T) {
	huge := strings.Repeat("x", 3*MaxMessage)
	deep := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for name, c := range map[string]struct {
		line string
		id   any
		code int64
	}{
		"not JSON":           {"hello\x00\xff", nil, jsonrpc.CodeParseError},
		"cut short":          {`{"jsonrpc":"2.0","id":7,"method":"ping","params":{`, 7.0, jsonrpc.CodeParseError},
		"two on a line":      {`{} {}`, nil, jsonrpc.CodeParseError},
		"a number":           {`7`, nil, jsonrpc.CodeInvalidRequest},
		"a batch":            {`[{"jsonrpc":"2.0","id":7,"method":"ping"}]`, nil, jsonrpc.CodeInvalidRequest},
		"another version":    {`{"jsonrpc":"1.0","id":"a","method":"ping"}`, "a", jsonrpc.CodeInvalidRequest},
		"an object as id":    {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, nil, jsonrpc.CodeInvalidRequest},
		"no method":          {`{"jsonrpc":"2.0","id":7}`, 7.0, jsonrpc.CodeInvalidRequest},
		"an unknown method":  {`{"jsonrpc":"2.0","id":7,"method":"dance"}`, 7.0, jsonrpc.CodeMethodNotFound},
		"an unknown tool":    {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"x"}}`, 7.0, jsonrpc.CodeInvalidParams},
		"no parameters":      {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":null}`, 7.0, jsonrpc.CodeInvalidRequest},
		"deep":               {`{"jsonrpc":"2.0","id":7,"method":"ping","params":` + deep(1001) + `}`, 7.0, jsonrpc.CodeInvalidRequest},
		"very deep":          {deep(1e6), nil, jsonrpc.CodeParseError},
		"too long, id first": {`{"jsonrpc":"2.0","id":7,"method":"ping","params":{"a":"` + huge + `","id":8}}`, 7.0, jsonrpc.CodeInvalidRequest},
		"too long, id last":  {`{"method":"ping","params":{"id":8,"a":"` + huge + `"},"jsonrpc":"2.0","id":7}`, 7.0, jsonrpc.CodeInvalidRequest},
	} {
		t.Run(name, func(t *testing.T) {
			answers := serve(t, nil).exchange(t, c.line, "", "\ufeff "+lastPing+"\r")
			require.Len(t, answers, 2)
			if answers[0].ID == "last" {
				slices.Reverse(answers)
			}
			require.NotNil(t, answers[0].Error)
			assert.Equal(t, []any{c.id, c.code}, []any{answers[0].ID, answers[0].Error.Code})
			assert.Equal(t, answer{ID: "last", Result: json.RawMessage("{}")}, answers[1])
		})
	}
}

func TestTheLimitIsExact(t *testing.T) {
	padded := func(size int) string { return lastPing + strings.Repeat(" ", size-len(lastPing)) + "\r" }
	assert.Nil(t, serve(t, nil).exchange(t, padded(MaxMessage), "")[0].Error)
	assert.Contains(t, serve(t, nil).exchange(t, padded(MaxMessage+1), "")[0].Error.Message, "4 MiB")
}

func TestNoDamageToAMessageEndsTheSession(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := []string{
		`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"aoci_status","arguments":{"project":"shop"},"_meta":{"a":1}}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`,
		`{"jsonrpc":"2.0","id":%d,"result":{}}`, `{"jsonrpc":"2.0","id":%d,"method":"tools/list","params":{"cursor":"x"}}`,
	}
	values := []string{"null", "[]", "{}", "7", `""`, "true", "1e999", `"`, ""}
	var lines []string
	for id := range maxPending - 2 {
		parts := strings.Split(fmt.Sprintf(whole[random.IntN(len(whole))], id), ":")
		i := 1 + random.IntN(len(parts)-1)
		parts[i] = values[random.IntN(len(values))] + parts[i][strings.IndexAny(parts[i]+",", ",}"):]
		lines = append(lines, strings.Join(parts, ":"))
	}
	answers := serve(t, nil).exchange(t, append(lines, lastPing)...)
	assert.Contains(t, answers, answer{ID: "last", Result: json.RawMessage("{}")})
}

func TestAFloodOfWaitingRequestsIsRefused(t *testing.T) {
	register(tool[struct{}]{Name: "wait", Run: func(ctx context.Context, _ toolCall, _ struct{}) (any, error) {
		<-ctx.Done()
		return "", ctx.Err()
	}})
	t.Cleanup(func() { delete(ownTools, "wait") })
	s := serve(t, nil)
	s.attach(t, "shop", t.TempDir())
	var lines []string
	for id := range maxPending + 10 {
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"wait","arguments":{"project":"shop"}}}`, id))
	}
	refused := slices.DeleteFunc(s.exchange(t, lines...), func(a answer) bool { return a.Error == nil || a.Error.Code != jsonrpc.CodeInvalidRequest })
	assert.Len(t, refused, 10)
}
