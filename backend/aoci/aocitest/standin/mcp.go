package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// arguments are those of all the tools together.
type arguments struct {
	submission
	Cursor, Keyword   string
	Paths             []string
	CodeBatchID       string `json:"code_batch_id"`
	TableBatchID      string `json:"batch_id"`
	Entries, Removals []submission
}

type tool struct {
	// properties are names, each with its type after a colon unless that is "string".
	properties string
	answer     func(*state, arguments) any
}

var tools = map[string]tool{
	"aoci_get_entries":  {"dir object_refs:array paths:array volume_id", getEntries},
	"aoci_header":       {"", saying(metaText)},
	"aoci_maintain":     {"intent object_refs:array scope", maintain},
	"aoci_overview":     {"check_only:boolean cursor scope host_delivery_confirmation:object model_cognition_attestation:object refresh_event_id refresh_reasons:array", overview},
	"aoci_remove_entry": {"path", removeEntry},
	"aoci_report":       {"note path", saying("Noted.")},
	"aoci_rules":        {"", saying("Read aoci_overview first. After changing files, call aoci_maintain.")},
	"aoci_search":       {"keyword scope tag_filter", search},
	"aoci_update_entry": {"batch_id candidate_id code_batch_id entries:array new_entry object_ref path removals:array source_sha256", update},
}

func saying(text string) func(*state, arguments) any {
	return func(*state, arguments) any { return text }
}

func (t tool) schema() object {
	properties := object{}
	for property := range strings.FieldsSeq(t.properties) {
		key, kind, _ := strings.Cut(property, ":")
		properties[key] = object{"type": cmp.Or(kind, "string")}
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func serve() any {
	replaceLostConfig()
	server := mcp.NewServer(&mcp.Implementation{Name: "aoci-code", Version: version}, nil)
	var turn sync.Mutex
	for name, t := range tools {
		description := &mcp.Tool{Name: name, Description: "Stands in for " + name + ".", InputSchema: t.schema()}
		mcp.AddTool(server, description, func(_ context.Context, _ *mcp.CallToolRequest, raw json.RawMessage) (*mcp.CallToolResult, any, error) {
			reach(name)
			turn.Lock()
			defer turn.Unlock()
			var a arguments
			_ = json.Unmarshal(raw, &a) // The schema has vetted it.
			answer, refused := try(func() any { return t.answer(assess(), a) })
			if refused != nil {
				return nil, nil, errors.New("[" + refused.Code + "] " + refused.Message)
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: encode(answer)}}}, nil, nil
		})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{}) // It ends when its input is closed.
	turn.Lock()                                                 // A write in progress finishes first.
	return nil
}

func (s *state) listEntries(wanted func(ref string) bool) string {
	lines := []string{"Entries:"}
	for _, ref := range sorted(s.entries) {
		if wanted(ref) {
			lines = append(lines, fmt.Sprintf("[object_ref=%s] %s", ref, s.entries[ref]))
		}
	}
	return strings.Join(lines, "\n")
}

func getEntries(s *state, a arguments) any {
	return s.listEntries(func(ref string) bool { return slices.Contains(a.Paths, strings.TrimPrefix(ref, codePrefix)) })
}

func search(s *state, a arguments) any {
	return s.listEntries(func(ref string) bool { return strings.Contains(s.entries[ref], a.Keyword) })
}

const bytesPerToken = 3

// overview delivers the whole index in chunks. A cursor names the index that it belongs to, so it
// fails after a write. In the newest release it also names this process.
func overview(s *state, a arguments) any {
	chunks := []string{""}
	for line := range strings.Lines(wholeIndex()) {
		if len(chunks[len(chunks)-1])+len(line) > s.settings.Overview.ChunkTokens*bytesPerToken {
			chunks = append(chunks, "")
		}
		chunks[len(chunks)-1] += line
	}
	identity := digest(wholeIndex())
	cursor := func(i int) string {
		if since(secondLine) {
			return fmt.Sprintf("v2:%d:%s:%d:%s", os.Getpid(), identity, i, digest(os.Getpid(), i))
		}
		return fmt.Sprintf("%s:%d", identity, i)
	}
	for i, chunk := range chunks {
		if a.Cursor != "" && a.Cursor != cursor(i) {
			continue
		}
		receipt := object{"chunk_count": len(chunks), "entry_count": len(s.entries), "index_sha256": identity, "runtime_repository_root": flag("repo")}
		if i+1 < len(chunks) {
			receipt["next_cursor"] = cursor(i + 1)
		}
		return encode(receipt) + "\n<<<AOCI_OVERVIEW_CHUNK_BODY/v1>>>\n" + chunk
	}
	refuse(3, "bad_args", "overview_cursor_invalid")
	return nil
}
