// Package progress carries the progress of a long action to whoever started it.
package progress

import (
	"context"

	"aocitray/backend/i18n"
)

// Update says what an action is doing. Total is 0 when the end is not known.
type Update struct {
	Step  i18n.Message `json:"step"`
	Done  int64        `json:"done"`
	Total int64        `json:"total"`
}

type listenerKey struct{}

// Listen returns a context whose progress goes to listener, which must not block.
func Listen(ctx context.Context, listener func(Update)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// Report tells the listener, if there is one.
func Report(ctx context.Context, update Update) {
	if listener, ok := ctx.Value(listenerKey{}).(func(Update)); ok {
		listener(update)
	}
}

// Step reports the start of a step, as a catalogue key and name, value pairs.
func Step(ctx context.Context, key string, pairs ...any) {
	Report(ctx, Update{Step: i18n.M(key, pairs...)})
}
