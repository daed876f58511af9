package main

import "encoding/json"

type config struct {
	Version  int    `json:"version"`
	Locale   string `json:"locale"`
	Overview struct {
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

// readConfig reads the settings over their defaults.
func readConfig() config {
	c := config{Version: 2, Locale: "zh-CN", Scope: policy{Observe: "review_required", Rules: []rule{}}}
	c.Overview.ChunkTokens, c.TransportBudget = 7000, 24576
	if !load(configFile, &c) {
		refuse(3, "config", "the configuration is not JSON")
	}
	return c
}

// replaceLostConfig does what makes a lost configuration so harmful: before the newest release,
// a mere read saves one in its place, which lacks the scope that the baseline was taken with.
func replaceLostConfig() {
	if has(rootFile) && !has(configFile) && !since(secondLine) {
		save(configFile, object{"locale": "zh-CN"})
	}
}

// named is the setting that the command names.
func (c *config) named() *int {
	if operands[0] == "overview_delivery.chunk_tokens" {
		return &c.Overview.ChunkTokens
	}
	if operands[0] != "maintain_transport_budget_bytes" || !since(mended) {
		refuse(3, "config", "unknown configuration key")
	}
	return &c.TransportBudget
}

func getConfig() any {
	settings := readConfig()
	if since(mended) {
		return object{"value": settings.named()}
	}
	return settings.named()
}

func setConfig() any {
	settings := readConfig()
	must(json.Unmarshal([]byte(operands[1]), settings.named()))
	save(configFile, settings)
	return "stored"
}
