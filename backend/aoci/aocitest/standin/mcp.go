package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// arguments are those of all the tools together.
type arguments struct {
	submission
	Cursor              string       `json:"cursor"`
	Keyword             string       `json:"keyword"`
	Dir                 string       `json:"dir"`
	Paths               []string     `json:"paths"`
	ObjectRefs          []string     `json:"object_refs"`
	CodeBatchID         string       `json:"code_batch_id"`
	BatchID             string       `json:"batch_id"`
	Entries             []submission `json:"entries"`
	Removals            []submission `json:"removals"`
	IncludeInstructions bool         `json:"include_instructions"`
}

type tool struct {
	// properties are names, each with its type after a colon unless that is "string".
	properties string
	required   []string
	answer     func(*state, arguments) (any, error)
}

var tools = map[string]tool{
	"aoci_get_entries":  {"dir object_refs:array paths:array volume_id", nil, getEntries},
	"aoci_header":       {"", nil, func(s *state, _ arguments) (any, error) { return s.text(rootFile) + s.text(metaFile), nil }},
	"aoci_maintain":     {"intent object_refs:array scope", nil, maintain},
	"aoci_overview":     {"check_only:boolean cursor scope cognition_receipt:object host_delivery_confirmation:object model_cognition_attestation:object refresh_event_id refresh_reasons:array", nil, overview},
	"aoci_remove_entry": {"path", []string{"path"}, removeEntry},
	"aoci_report":       {"note path", []string{"path", "note"}, func(*state, arguments) (any, error) { return nil, errors.New("[volume_read_only]") }},
	"aoci_rules":        {"", nil, func(*state, arguments) (any, error) { return rules, nil }},
	"aoci_search":       {"keyword scope tag_filter", nil, search},
	"aoci_update_entry": {"batch_id candidate_id code_batch_id entries:array new_entry object_ref path source_sha256", nil, update},
}

const rules = "Read aoci_overview first. After changing files, call aoci_maintain and answer it with aoci_update_entry."

// newerProperties are what the newest release adds to its tools.
var newerProperties = map[string]string{"aoci_maintain": "include_instructions:boolean", "aoci_update_entry": "removals:array"}

func (t tool) schema() object {
	properties := object{}
	for property := range strings.FieldsSeq(t.properties) {
		name, kind, typed := strings.Cut(property, ":")
		if !typed {
			kind = "string"
		}
		properties[name] = object{"type": kind}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if t.required != nil {
		schema["required"] = t.required
	}
	return schema
}

func serve(c call) (any, error) {
	c.replaceLostConfig()
	server := mcp.NewServer(&mcp.Implementation{Name: "aoci-code", Version: version}, nil)
	var turn sync.Mutex
	for name, t := range tools {
		if since(secondLine) {
			t.properties += " " + newerProperties[name]
		}
		description := &mcp.Tool{Name: name, Description: "Stands in for " + name + ".", InputSchema: t.schema()}
		mcp.AddTool(server, description, func(_ context.Context, _ *mcp.CallToolRequest, raw json.RawMessage) (*mcp.CallToolResult, any, error) {
			c.reach(name)
			turn.Lock()
			defer turn.Unlock()
			text, err := t.call(c.repo, raw)
			if err != nil {
				return nil, nil, err
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{}) // It ends when its input is closed.
	turn.Lock()                                                 // A write in progress finishes first.
	return nil, nil
}

func (t tool) call(r repo, raw json.RawMessage) (string, error) {
	var a arguments
	_ = json.Unmarshal(raw, &a) // The schema has vetted it.
	s, err := r.assess()
	if err != nil {
		return "", err
	}
	answer, err := t.answer(s, a)
	return encode(answer), err
}

// entries returns every entry by its reference.
func (s *state) entries() map[string]string {
	all := maps.Clone(s.tables)
	for name, line := range s.code.entries {
		all["code:"+name] = line
	}
	return all
}

func (s *state) listEntries(title string, wanted func(ref, line string) bool) string {
	entries := s.entries()
	maps.DeleteFunc(entries, func(ref, line string) bool { return !wanted(ref, line) })
	text := fmt.Sprintf("%s (%d):\n", title, len(entries))
	for _, ref := range sorted(entries) {
		domain, _, _ := strings.Cut(ref, ":")
		text += fmt.Sprintf("[volume_id=%s object_ref=%s] %s\n", domain, ref, entries[ref])
	}
	return text
}

func getEntries(s *state, a arguments) (any, error) {
	return s.listEntries("Entries", func(ref, _ string) bool {
		return slices.Contains(a.ObjectRefs, ref) || slices.Contains(a.Paths, strings.TrimPrefix(ref, "code:")) ||
			a.Dir != "" && strings.HasPrefix(ref, "code:"+strings.TrimSuffix(a.Dir, "/")+"/")
	}), nil
}

func search(s *state, a arguments) (any, error) {
	return s.listEntries("Found", func(_, line string) bool {
		return strings.Contains(strings.ToLower(line), strings.ToLower(a.Keyword))
	}), nil
}
