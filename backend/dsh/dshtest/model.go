package dshtest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Summary is the model's answer to every compaction request.
const Summary = "A summary of the conversation so far."

// Step is one answer of the model.
type Step struct {
	// Text ends the turn, or is the message of a refusal.
	Text string
	Tool string
	Args any
	// MoreArgs calls the same tool again in the same step, once for each.
	MoreArgs []any
	// Status refuses the request with that HTTP status.
	Status int
	// PromptTokens is the size to report for the request, in place of a quarter of its bytes.
	PromptTokens int

	cachedTokens int
}

// Say ends the turn.
func Say(text string) Step { return Step{Text: text} }

// Call calls a tool by its full name, such as "mcp__aoci-tray__aoci_rules". args may be nil.
func Call(tool string, args map[string]any) Step {
	if args == nil {
		args = map[string]any{}
	}
	return Step{Tool: tool, Args: args}
}

// Refuse answers with an HTTP error: 401 for a refused key, 402 for spent quota.
func Refuse(status int) Step {
	if status == http.StatusPaymentRequired {
		return Step{Status: status, Text: "Insufficient Balance"}
	}
	return Step{Status: status, Text: http.StatusText(status)}
}

// Script gives the answer to a chat request or a packet. It runs on the server's goroutines, and may block.
type Script func(Request) Step

// Steps plays the steps in order in each conversation, and then says "done".
func Steps(steps ...Step) Script {
	return func(r Request) Step {
		if r.Turn < len(steps) {
			return steps[r.Turn]
		}
		return Say("done")
	}
}

// Model is a chat-completions server on loopback.
type Model struct {
	t      testing.TB
	script Script

	mu       sync.Mutex
	requests []Request
	turns    map[string]int
	// cached holds the size of each session's last request, which a provider would have cached.
	cached map[string]int
}

// NewModel starts a model, and points every DSH that this test starts from now on at it.
func NewModel(t testing.TB, script Script) *Model {
	m := &Model{t: t, script: script, turns: map[string]int{}, cached: map[string]int{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", m.complete)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	t.Setenv("DEEPSEEK_BASE_URL", server.URL)
	t.Setenv("DEEPSEEK_SEARCH_BASE_URL", server.URL)
	t.Setenv("DEEPSEEK_API_KEY", "not-a-key")
	return m
}

// Requests lists the requests of one kind so far, oldest first.
func (m *Model) Requests(kind Kind) (requests []Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, request := range m.requests {
		if request.Kind == kind {
			requests = append(requests, request)
		}
	}
	return requests
}

// Last is the newest chat request. The test fails if there was none.
func (m *Model) Last() Request {
	m.t.Helper()
	chats := m.Requests(Chat)
	require.NotEmpty(m.t, chats, "DSH never reached the model")
	return chats[len(chats)-1]
}

func (m *Model) record(request *Request) (cachedTokens int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	request.Turn = m.turns[request.Session]
	if request.Kind == Chat {
		m.turns[request.Session]++
		cachedTokens, m.cached[request.Session] = m.cached[request.Session], request.tokens()
	}
	m.requests = append(m.requests, *request)
	return cachedTokens
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	cachedTokens := m.record(&request)
	step := Say("A title")
	switch request.Kind {
	case Chat, Packet:
		step = m.script(request)
	case Compaction:
		step = Say(Summary)
	case Title:
	}
	step.PromptTokens = cmp.Or(step.PromptTokens, request.tokens())
	step.cachedTokens = min(cachedTokens, step.PromptTokens)
	step.send(w)
}

type object = map[string]any

func (s Step) send(w http.ResponseWriter) {
	if s.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(s.Status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": s.Text}})
		return
	}
	delta, finish := object{"role": "assistant", "content": s.Text}, "stop"
	if s.Tool != "" {
		var calls []wireCall
		for i, arguments := range append([]any{s.Args}, s.MoreArgs...) {
			encoded, _ := json.Marshal(arguments)
			call := wireCall{Index: i, ID: "call_" + rand.Text(), Type: "function"}
			call.Function.Name, call.Function.Arguments = s.Tool, string(encoded)
			calls = append(calls, call)
		}
		delta, finish = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	answerTokens := max(len(s.Text)/4, 10)
	usage := object{
		"prompt_tokens": s.PromptTokens, "prompt_cache_hit_tokens": s.cachedTokens,
		"completion_tokens": answerTokens, "total_tokens": s.PromptTokens + answerTokens,
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"choices": []object{{"index": 0, "delta": delta}}},
		{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}, "usage": usage},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
