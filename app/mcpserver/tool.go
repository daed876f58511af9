package mcpserver

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/fault"
	"aocitray/backend/gateway"
	"aocitray/backend/platform/plainjson"
	"aocitray/backend/store"
)

// tool is one of our own tools. Its schema comes from the struct Args: a field without
// omitempty is required, and a `jsonschema:"..."` tag describes it. "project" is added for it.
// Descriptions go into every model request, and a test holds their total to a budget.
type tool[Args any] struct {
	Name, Description string
	// Listed, if set, hides the tool while it is of no use. It is asked every few seconds.
	Listed func(*store.Store, []store.Project) bool
	// Run returns the answer for the model. A string is sent as it is, and anything else as JSON.
	Run func(context.Context, toolCall, Args) (any, error)
}

// toolCall is a call whose project has been found, and is served.
type toolCall struct {
	*Server
	Project store.Project
}

// ownTool is a tool without the type of its arguments.
type ownTool struct {
	describe func() *mcp.Tool
	listed   func(*store.Store, []store.Project) bool
	run      func(context.Context, toolCall, gateway.Arguments) (string, error)
}

var ownTools = map[string]*ownTool{}

// register adds a tool. Call it from the init function of the tool's file.
func register[Args any](t tool[Args]) {
	schema := sync.OnceValue(func() *jsonschema.Resolved {
		schema, err := jsonschema.For[Args](nil)
		if err != nil {
			panic(err)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			panic(err)
		}
		return resolved
	})
	ownTools[t.Name] = &ownTool{
		listed: withoutHanging(t.Listed),
		describe: sync.OnceValue(func() *mcp.Tool {
			return &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: withSingleTypes(schema().Schema())}
		}),
		run: func(ctx context.Context, call toolCall, arguments gateway.Arguments) (string, error) {
			args, err := decode[Args](schema(), arguments)
			if err != nil {
				return "", fault.Wrap(err, "gateway_arguments", "tool", t.Name)
			}
			answer, err := t.Run(ctx, call, args)
			if text, isText := answer.(string); isText || err != nil {
				return text, err
			}
			return plainjson.Line(answer)
		},
	}
}

// withSingleTypes lists a Go slice as "array", and not as "null or array", which some agents'
// model providers refuse. A call may still send null.
func withSingleTypes(schema *jsonschema.Schema) *jsonschema.Schema {
	listed := schema.CloneSchemas()
	for _, property := range listed.Properties {
		if len(property.Types) == 2 && property.Types[0] == "null" {
			property.Type, property.Types = property.Types[1], nil
		}
	}
	return listed
}

// withoutHanging keeps the last answer while a project's drive does not respond, so that one
// project cannot hold up the list of all.
func withoutHanging(listed func(*store.Store, []store.Project) bool) func(*store.Store, []store.Project) bool {
	if listed == nil {
		return nil
	}
	var asking, last atomic.Bool
	return func(s *store.Store, projects []store.Project) bool {
		if asking.CompareAndSwap(false, true) {
			ctx, answered := context.WithTimeout(context.Background(), relistEvery)
			go func() {
				defer answered()
				last.Store(listed(s, projects))
				asking.Store(false)
			}()
			<-ctx.Done()
		}
		return last.Load()
	}
}

// decode checks the arguments against the tool's schema.
func decode[Args any](schema *jsonschema.Resolved, arguments gateway.Arguments) (args Args, err error) {
	text, err := json.Marshal(arguments)
	if err != nil {
		return args, err
	}
	var plain map[string]any
	if err := json.Unmarshal(text, &plain); err != nil {
		return args, err
	}
	if err := schema.Validate(plain); err != nil {
		return args, err
	}
	return args, json.Unmarshal(text, &args)
}

// isTooLong reports whether an answer comes near the 50,000 bytes at which DSH cuts its middle out.
func isTooLong(answer any) bool {
	text, _ := plainjson.Line(answer) // Sending the answer reports the error.
	return len(text) > 40_000
}
