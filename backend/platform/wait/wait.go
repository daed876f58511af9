// Package wait sleeps in a way that can be cancelled.
package wait

import (
	"context"
	"time"
)

// For sleeps for that long. If ctx ends first, it returns ctx's error at once.
func For(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
