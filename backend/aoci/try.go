package aoci

import (
	"context"

	"aocitray/backend/fault"
)

// Try is Do for a repository that nobody needs: the command ends when ctx does.
func (r Repo) Try(ctx context.Context, args ...string) error {
	result, err := r.call(ctx, args)
	if err == nil && result.Exit != 0 {
		return fault.Wrap(&Refusal{Exit: result.Exit, Message: excerpt(result)}, "aoci_refused", "command", commandName(args))
	}
	return err
}
