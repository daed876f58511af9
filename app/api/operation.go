// Package api serves the engine's use cases to the window, as POST /api/<operation> with JSON
// in both directions. A failure is a fault.Error with a 4xx status. A request that carries the
// header X-Task shows in the snapshot's tasks under that id, and runs on if the window is closed.
//
// An operation is a function from a request type to an answer type, which only hands over to the
// engine. Each ops_*.go file registers those of one topic, with a comment for whoever writes the
// screen. The program tsgen turns their types into the window's, so neither side can drift.
package api

import (
	"context"
	"encoding/json"
	"reflect"

	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// Operation is one use case.
type Operation struct {
	Request, Response reflect.Type
	run               func(ctx context.Context, e *engine.Engine, body []byte) (any, error)
}

var operations = map[string]Operation{}

// Operations returns every operation by name, for the generator of the window's types.
func Operations() map[string]Operation { return operations }

// register adds an operation. Each ops_*.go file calls it from init.
func register[Req, Res any](name string, run func(context.Context, *engine.Engine, Req) (Res, error)) {
	if _, taken := operations[name]; taken {
		panic("two operations are named " + name)
	}
	operations[name] = Operation{
		Request: reflect.TypeFor[Req](), Response: reflect.TypeFor[Res](),
		run: func(ctx context.Context, e *engine.Engine, body []byte) (any, error) {
			var request Req
			if err := json.Unmarshal(body, &request); err != nil {
				return nil, fault.Wrap(err, "request_invalid")
			}
			return run(ctx, e, request)
		},
	}
}

// registerForProject adds an operation whose request embeds ProjectRef, and finds the project for it.
func registerForProject[Req interface{ slug() string }, Res any](
	name string, run func(context.Context, *engine.Engine, store.Project, Req) (Res, error),
) {
	register(name, func(ctx context.Context, e *engine.Engine, request Req) (response Res, err error) {
		p, err := e.Store.Project(request.slug())
		if err != nil {
			return response, err
		}
		return run(ctx, e, p, request)
	})
}
