package main

import (
	"strconv"
	"strings"
)

type config struct {
	Version     int      `json:"version"`
	Locale      string   `json:"locale"`
	ExcludeDirs []string `json:"exclude_dirs"`
	Overview    struct {
		ChunkTokens int `json:"chunk_tokens"`
	} `json:"overview_delivery"`
	TransportBudget int      `json:"maintain_transport_budget_bytes,omitempty"`
	EvidenceBytes   int      `json:"database_cognition_batch_evidence_bytes,omitempty"`
	Scope           policy   `json:"managed_scope"`
	Sources         []source `json:"database_sources,omitempty"`
}

type policy struct {
	// Version is set by init, and so is missing from the defaults.
	Version  string `json:"version,omitempty"`
	Observe  string `json:"observe_change_policy"`
	Rules    []rule `json:"rules"`
	Approval string `json:"approval_mode,omitempty"`
}

type rule struct {
	ID      string `json:"rule_id"`
	Action  string `json:"action"`
	Pattern string `json:"pattern"`
	Kind    string `json:"pattern_kind"`
	Reason  string `json:"reason"`
	Enabled bool   `json:"enabled"`
}

func (c config) policyIdentity() string { return digest(c.ExcludeDirs, c.Scope) }

// config reads the settings over their defaults. Those of a repository without any are Chinese.
func (r repo) config() (config, error) {
	c := config{
		Version: 2, Locale: "zh-CN", Scope: policy{Observe: "review_required", Rules: []rule{}},
		ExcludeDirs: strings.Fields("node_modules vendor dist build target .next coverage tmp uploads backup backups artifacts __pycache__ .venv venv"),
	}
	c.Overview.ChunkTokens = 8000
	if since(mended) {
		c.Overview.ChunkTokens, c.TransportBudget = 7000, 24576
	}
	if err := r.load(configFile, &c); err != nil {
		return c, refuse(3, "config", "%s is not JSON: %v", r.path(configFile), err)
	}
	return c, nil
}

// replaceLostConfig does what makes a lost configuration so harmful: before the newest release,
// a mere read saves one in its place, which lacks the scope that the baseline was taken with.
func (r repo) replaceLostConfig() {
	if since(secondLine) || r.has(configFile) || !r.has(rootFile) {
		return
	}
	_ = r.save(configFile, object{"version": 2, "locale": "zh-CN"})
}

// configured gives a command the configuration.
func configured(command func(call, config) (any, error)) func(call) (any, error) {
	return func(c call) (any, error) {
		settings, err := c.config()
		if err != nil {
			return nil, err
		}
		return command(c, settings)
	}
}

type setting struct {
	value     *int
	low, high int
}

func (c *config) setting(args []string, count int) (setting, error) {
	settings := map[string]setting{
		"overview_delivery.chunk_tokens": {&c.Overview.ChunkTokens, 4000, 24000},
	}
	if since(mended) {
		settings["maintain_transport_budget_bytes"] = setting{&c.TransportBudget, 8192, 1 << 20}
	}
	if len(args) != count || settings[args[0]].value == nil {
		return setting{}, refuse(3, "config", "unknown configuration key %q", args)
	}
	return settings[args[0]], nil
}

func listConfig(_ call, settings config) (any, error) { return settings, nil }

func getConfig(c call, settings config) (any, error) {
	s, err := settings.setting(c.args, 1)
	if err == nil && since(mended) {
		return object{"key": c.args[0], "value": s.value}, nil
	}
	return s.value, err
}

func setConfig(c call, settings config) (any, error) {
	s, err := settings.setting(c.args, 2)
	if err != nil {
		return nil, err
	}
	*s.value, err = strconv.Atoi(c.args[1])
	if err != nil || *s.value < s.low || *s.value > s.high {
		return nil, refuse(3, "config", "%s takes %d to %d", c.args[0], s.low, s.high)
	}
	var answer any = "stored " + c.args[0]
	if since(mended) {
		answer = object{"ok": true, "key": c.args[0], "value": s.value}
	}
	return answer, c.save(configFile, settings)
}
