package main

import (
	"os"
	"slices"
	"strings"
	"time"
)

type finding struct {
	Code   string `json:"code"`
	Domain string `json:"domain,omitempty"`
	Target string `json:"target,omitempty"`
}

// The verdicts, mildest first.
var verdicts = []string{"aligned", "authoring_required", "evidence_required", "blocked"}

type verdict int

const (
	aligned verdict = iota
	authoringRequired
	evidenceRequired
	blocked
)

// state is a repository compared with its baseline.
type state struct {
	repo
	settings config
	base     baseline
	files    map[string]fingerprint
	code     volume
	tables   volume
	// evidenced maps tables to the hash of their saved evidence.
	evidenced map[string]string
	drift     map[string][]string
	findings  []finding
	verdict   verdict
}

func (s *state) note(v verdict, code, domain, target string) {
	s.verdict = max(s.verdict, v)
	s.findings = append(s.findings, finding{code, domain, target})
}

func (s *state) found(code string) bool {
	return len(s.targets(code)) > 0
}

// targets lists what the findings with these codes are about.
func (s *state) targets(codes ...string) (targets []string) {
	for _, f := range s.findings {
		if slices.Contains(codes, f.Code) {
			targets = append(targets, f.Target)
		}
	}
	return targets
}

func (r repo) legacy() bool { return r.has(rootFile) && !strings.HasPrefix(r.text(rootFile), rootMark) }

func sources(files map[string]fingerprint) []string {
	return slices.DeleteFunc(sorted(files), func(name string) bool {
		return files[name].Role != indexed || slices.Contains(volumeFiles, name) || later() && files[name].Size == 0
	})
}

func (r repo) assess() (*state, error) {
	settings, err := r.config()
	if err != nil {
		return nil, err
	}
	if !r.has(rootFile) {
		return nil, refuse(3, "config", "open %s: no such file or directory", r.path(rootFile))
	}
	for _, name := range volumeFiles[1:] {
		if strings.Contains(r.text(rootFile), "path="+name) && !r.has(name) {
			return nil, refuse(3, "config", "declared_volume_missing: %s", r.path(name))
		}
	}
	s := &state{repo: r, settings: settings, code: r.codeVolume(), findings: []finding{}, drift: map[string][]string{}}
	s.tables, s.evidenced = parseVolume(r.text(databaseFile), databaseMark, "Tables/"+tablePrefix), map[string]string{}
	s.base.Tables = map[string]string{}
	if err := r.load(baselineFile, &s.base); err != nil {
		return nil, refuse(2, "invalid", "volumes_governance_baseline_invalid baseline.json")
	}
	for kind := range strings.FieldsSeq("missing orphan stale unbaselined line_ending_only observed_new observed_changed observed_removed") {
		s.drift[kind] = []string{}
	}
	s.files, err = r.inventory(settings)
	switch {
	case err != nil:
		s.note(blocked, "managed_scope_invalid", "code", "")
	case s.base.Files == nil:
		s.note(blocked, "baseline_missing", "", "")
		fallthrough
	case s.base.Policy != settings.policyIdentity() || !r.has(configFile):
		s.note(blocked, "scope_change_required", "code", "")
	}
	if s.verdict == blocked {
		s.note(blocked, "business_source_manifest_invalid", "", "")
		return s, nil
	}
	s.compareSources()
	s.compareTests()
	s.compareVolumes()
	s.compareTables()
	if pending, _ := os.ReadDir(r.path(".aoci/transactions")); slices.ContainsFunc(pending, func(e os.DirEntry) bool { return !e.IsDir() }) {
		s.note(blocked, "recovery_pending", "", "")
	}
	return s, nil
}

func (s *state) compareSources() {
	drifted := func(v verdict, kind, name string) {
		s.drift[kind] = append(s.drift[kind], name)
		s.note(v, "code_"+kind, "code", name)
	}
	for _, name := range sources(s.files) {
		now := s.files[name]
		was, known := s.base.Files[name]
		if s.code.entries[name] == "" {
			drifted(authoringRequired, "missing", name)
		}
		switch {
		case !known:
			drifted(authoringRequired, "unbaselined", name)
		case was.Normalized != now.Normalized:
			drifted(authoringRequired, "stale", name)
		case was.SHA256 != now.SHA256:
			s.drift["line_ending_only"] = append(s.drift["line_ending_only"], name)
		}
	}
	for _, name := range sorted(s.code.entries) {
		if s.files[name].Role != indexed {
			drifted(blocked, "orphan", name)
		}
	}
	for _, name := range sorted(s.files) {
		if file := s.files[name]; later() && file.Role == indexed && file.Size == 0 {
			s.drift["skipped"] = append(s.drift["skipped"], name)
			s.note(aligned, "code_skipped", "code", name)
		}
	}
}

func (s *state) compareTests() {
	pending := false
	drifted := func(kind, name string) { s.drift[kind], pending = append(s.drift[kind], name), true }
	for _, name := range sorted(s.files) {
		switch was, known := s.base.Files[name]; {
		case s.files[name].Role != observed:
		case !known:
			drifted("observed_new", name)
		case was.Normalized != s.files[name].Normalized:
			drifted("observed_changed", name)
		}
	}
	for _, name := range sorted(s.base.Files) {
		if s.base.Files[name].Role == observed && s.files[name].Role != observed {
			drifted("observed_removed", name)
		}
	}
	if pending && s.settings.Scope.Observe != "informational" {
		s.note(blocked, "observed_pending", "code", "")
	}
}

func (s *state) compareVolumes() {
	for i, id := range []string{"root", "meta", "code", "database"} {
		name := volumeFiles[i]
		switch was, now := s.base.Files[name], s.fingerprint(name, indexed); {
		case was.SHA256 == now.SHA256 || !s.has(name):
		case was.Normalized == now.Normalized:
			s.note(aligned, id+"_volume_line_ending_only", "", name)
		case name == rootFile || name == metaFile:
			s.note(aligned, id+"_volume_baseline_drift", "", name)
		default:
			s.note(blocked, id+"_volume_unbaselined", id, name)
		}
	}
}

func (s *state) index() (text string) {
	for _, name := range volumeFiles {
		text += s.text(name)
	}
	return text
}

func (s *state) governance() object {
	limit := 240000
	if later() {
		limit = 400000
	}
	return object{
		"version": "volumes-governance-facts/v1", "layout": "volumes-v1",
		"structure_valid": true, "governance_aligned": s.verdict == aligned,
		"result": verdicts[s.verdict], "findings": s.findings, "composite_identity": digest(s.index()),
		"code_source_count": len(sources(s.files)), "code_entry_count": len(s.code.entries), "code_drift": s.drift,
		"database_entry_count": len(s.tables.entries),
		"managed_scope":        object{"scope_change_required": s.found("scope_change_required")},
		"budget":               object{"whole_index_tokens": len(s.index()) / bytesPerToken, "max_tokens": limit},
		"recovery_pending":     s.found("recovery_pending"),
	}
}

func init() {
	commands["check"], commands["verify"] = check, check
}

func check(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	appendLine(c.path(".aoci/ledger.jsonl"), object{"op": "check", "ts": time.Now()})
	if c.legacy() {
		return exiting{1, object{"ok": false, "issues": []string{"no entries"}, "score": object{"dimensions": []any{}}}}, nil
	}
	status := min(int(s.verdict), 1)
	return exiting{status, object{"ok": status == 0, "exit_code": status, "findings": s.findings, "governance": s.governance()}}, nil
}
