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

// Rule takes a folder or a file out of the index's scope.
type Rule struct {
	ID      string `json:"rule_id"`
	Pattern string `json:"pattern"`
	// Kind is "directory" or "file".
	Kind string `json:"pattern_kind"`
}

// Rules lists the repository's own scope rules.
func (r Repo) Rules(ctx context.Context) ([]Rule, error) {
	var rules []Rule
	err := r.Report(ctx, &rules, "scope", "rule", "list")
	return rules, err
}

// Exclude adds a scope rule. After the scan, a new rule blocks the repository until it is approved.
func (r Repo) Exclude(ctx context.Context, rule Rule, reason string) error {
	return r.addRule(ctx, "exclude", rule, reason)
}

// Include is Exclude's opposite, for what aoci would leave out by itself.
func (r Repo) Include(ctx context.Context, rule Rule, reason string) error {
	return r.addRule(ctx, "index", rule, reason)
}

func (r Repo) addRule(ctx context.Context, action string, rule Rule, reason string) error {
	return r.Do(ctx, "scope", "rule", "add", rule.ID, "--action", action,
		"--pattern="+rule.Pattern, "--pattern-kind", rule.Kind, "--reason", reason)
}

// RemoveRule takes a scope rule out again.
func (r Repo) RemoveRule(ctx context.Context, id string) error {
	return r.Do(ctx, "scope", "rule", "remove", id)
}

// MakeTestEditsInformational stops edits to test files from blocking the repository.
func (r Repo) MakeTestEditsInformational(ctx context.Context) error {
	return r.Do(ctx, "scope", "observe-policy", "informational")
}

// AcknowledgeTests records that a person has seen the changes to test files.
func (r Repo) AcknowledgeTests(ctx context.Context, reviewer string) error {
	return r.Do(ctx, "scope", "acknowledge", "--reviewed-by="+reviewer)
}

// SetConfig changes one key of the repository's tracked configuration.
func (r Repo) SetConfig(ctx context.Context, key, value string) error {
	return r.Do(ctx, "config", "set", key, value)
}
