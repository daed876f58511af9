package dshtest

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// Kind says what DSH wanted from the model.
type Kind string

// The kinds of request.
const (
	Chat       Kind = "chat"
	Compaction Kind = "compaction"
	Title      Kind = "title"
	// Packet is a request of an index job. It belongs to no conversation.
	Packet Kind = "packet"
)

// Request is one request that DSH made.
type Request struct {
	Kind    Kind
	Session string
	// Turn counts the earlier chat requests of this session. Compaction does not reset it.
	Turn  int
	Model string
	// Tools names the tools on offer.
	Tools    []string
	Messages []Message
	// Body is the request as it was sent.
	Body string

	schemaBytes map[string]int
}

// Message is one message of a conversation.
type Message struct {
	// Role is "system", "user", "assistant" or "tool".
	Role string
	Text string
	// Tool names the tool whose result this is.
	Tool string
}

// SchemaBytes is the size of the offered tools whose names start with prefix.
func (r Request) SchemaBytes(prefix string) (total int) {
	for name, size := range r.schemaBytes {
		if strings.HasPrefix(name, prefix) {
			total += size
		}
	}
	return total
}

// ToolsWith lists the offered tools whose names start with prefix.
func (r Request) ToolsWith(prefix string) (names []string) {
	for _, name := range r.Tools {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// Of lists the messages of one role.
func (r Request) Of(role string) (messages []Message) {
	for _, message := range r.Messages {
		if message.Role == role {
			messages = append(messages, message)
		}
	}
	return messages
}

// Text joins what one role said.
func (r Request) Text(role string) string {
	var all strings.Builder
	for _, message := range r.Of(role) {
		all.WriteString(message.Text + "\n")
	}
	return all.String()
}

// LastResult is the newest tool result, or the zero Message before the first.
func (r Request) LastResult() Message {
	if results := r.Of("tool"); len(results) > 0 {
		return results[len(results)-1]
	}
	return Message{}
}

func (r Request) tokens() int { return len(r.Body) / 4 }

type wireCall struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func readRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var wire struct {
		Model    string
		Tools    []json.RawMessage
		Messages []struct {
			Role, Content string
			Calls         []wireCall `json:"tool_calls"`
			CallID        string     `json:"tool_call_id"`
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{
		Kind: Chat, Session: r.Header.Get("X-Deepseek-Harness-Session-Id"),
		Model: wire.Model, Body: string(body), schemaBytes: map[string]int{},
	}
	if r.Header.Get("X-Deepseek-Harness-Compact") != "" {
		request.Kind = Compaction
	} else if len(wire.Tools) == 0 {
		request.Kind = Title
	}
	for _, schema := range wire.Tools {
		var tool wireCall
		if err := json.Unmarshal(schema, &tool); err != nil {
			return Request{}, err
		}
		request.Tools = append(request.Tools, tool.Function.Name)
		request.schemaBytes[tool.Function.Name] = len(schema)
	}
	called := map[string]string{}
	for _, message := range wire.Messages {
		for _, call := range message.Calls {
			called[call.ID] = call.Function.Name
		}
		request.Messages = append(request.Messages, Message{Role: message.Role, Text: message.Content, Tool: called[message.CallID]})
	}
	if request.Kind == Title && len(request.Files()) > 0 {
		request.Kind = Packet
	}
	return request, nil
}
