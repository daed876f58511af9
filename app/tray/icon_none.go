//go:build !windows && !cgo

package tray

import (
	"context"

	"aocitray/backend/fault"
)

// Available says that a build without cgo has no icon.
func Available() error { return fault.New("no_icon") }

func showIcon(context.Context, func(context.Context, func(view))) {}
