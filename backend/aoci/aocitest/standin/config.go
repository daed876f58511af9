package main

import (
	"errors"
	"strconv"
)

type config struct {
	Version     int      `json:"version"`
	Locale      string   `json:"locale"`
	ExcludeDirs []string `json:"exclude_dirs"`
	Overview    struct {
		ChunkTokens int `json:"chunk_tokens"`
	} `json:"overview_delivery"`
	BatchEntries    int      `json:"code_cognition_batch_entries,omitempty"`
	TransportBudget int      `json:"maintain_transport_budget_bytes,omitempty"`
	Scope           policy   `json:"managed_scope"`
	Sources         []source `json:"database_sources,omitempty"`
}

type policy struct {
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

func (r repo) config() (config, error) {
	c := config{
		Version: 2, Locale: "en-US", Scope: policy{Observe: "review_required", Rules: []rule{}},
		ExcludeDirs: []string{"node_modules", "vendor", "dist", "build", "target", "coverage", "tmp", "__pycache__", ".venv"},
	}
	c.Overview.ChunkTokens = 8000
	if later() {
		c.Overview.ChunkTokens, c.TransportBudget = 7000, 24576
	}
	if err := errors.Join(r.load(configFile, &c), r.load(".aoci/config.local.json", &c)); err != nil {
		return c, refuse(3, "config", "%s is not JSON: %v", r.path(configFile), err)
	}
	return c, nil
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
		"code_cognition_batch_entries":   {&c.BatchEntries, 1, 200},
	}
	if later() {
		settings["maintain_transport_budget_bytes"] = setting{&c.TransportBudget, 8192, 1 << 20}
	}
	if len(args) != count || settings[args[0]].value == nil {
		return setting{}, refuse(3, "config", "unknown configuration key %q", args)
	}
	return settings[args[0]], nil
}

func init() {
	commands["config list"] = configured(func(_ call, settings config) (any, error) { return settings, nil })
	commands["config get"] = configured(func(c call, settings config) (any, error) {
		s, err := settings.setting(c.args, 1)
		if err == nil && later() {
			return object{"key": c.args[0], "value": s.value}, nil
		}
		return s.value, err
	})
	commands["config set"] = configured(func(c call, settings config) (any, error) {
		s, err := settings.setting(c.args, 2)
		if err != nil {
			return nil, err
		}
		if *s.value, err = strconv.Atoi(c.args[1]); err != nil || *s.value < s.low || *s.value > s.high {
			return nil, refuse(3, "config", "%s takes %d to %d", c.args[0], s.low, s.high)
		}
		var answer any = "stored " + c.args[0]
		if later() {
			answer = object{"ok": true, "key": c.args[0], "value": s.value}
		}
		return answer, c.save(configFile, settings)
	})
}
