package aoci

import "context"

// Init sets a repository up. It must come before any other command that writes.
// The locale is "en-US" or "zh-CN", and cannot change later.
func (r Repo) Init(ctx context.Context, locale string) error {
	return r.Do(ctx, "init", "--locale", locale)
}

// Scan takes the baseline. It works once in the life of a repository.
func (r Repo) Scan(ctx context.Context) error {
	return r.Do(ctx, "scan")
}

// SetConfig changes one key of the repository's tracked configuration.
func (r Repo) SetConfig(ctx context.Context, key, value string) error {
	return r.Do(ctx, "config", "set", key, value)
}
