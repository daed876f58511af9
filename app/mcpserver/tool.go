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
	"aocitray/backend/store"
)

// tool is one of our own tools. Its schema comes from the struct Args: a field without
// omitempty is required, and a `jsonschema:"..."` tag describes it. "project" is added for it.
// Descriptions go into every model request, and a test holds their total to a budget.
type tool[Args any] struct {
	Name, Description string
	// Listed, if set, hides the tool while it is of no use. It is asked every few seconds.
	Listed func(*store.Store, []store.Project) bool
	// Run returns the text for the model. DSH damages one of over 50,000 bytes.
	Run func(context.Context, toolCall, Args) (string, error)
}

// toolCall is a call whose project has been found, and is served.
type toolCall struct {
	*Server
	Project store.Project
}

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
			return t.Run(ctx, call, args)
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
