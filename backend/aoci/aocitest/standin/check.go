package main

import (
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

type finding struct {
	Code    string `json:"code"`
	Domain  string `json:"domain,omitempty"`
	Target  string `json:"target,omitempty"`
	verdict verdict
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
	code     codeVolume
	// tables holds the entries of tables, by reference.
	tables map[string]string
	// gitFailed is true if the files could not be listed.
	gitFailed bool
	// evidenced maps tables to the hash of their saved evidence.
	evidenced map[string]string
	drift     map[string][]string
	findings  []finding
	verdict   verdict
}

func (s *state) note(v verdict, code, domain, target string) {
	s.verdict = max(s.verdict, v)
	s.findings = append(s.findings, finding{Code: code, Domain: domain, Target: target, verdict: v})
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

// sources lists the files that count towards the index, whether or not they can have an entry.
func (s *state) sources() []string {
	return slices.DeleteFunc(sorted(s.files), func(name string) bool {
		return s.files[name].Role != indexed || slices.Contains(volumeFiles, name)
	})
}

// cannotDescribe finds a file without an entry that is empty, binary or too large to get one.
func (s *state) cannotDescribe(name string) bool {
	file := s.files[name]
	return s.code.entries[name] == "" && (file.Size == 0 || file.binary || file.Size > 1<<20)
}

// assess reads a repository and compares it with its baseline.
func (r repo) assess() (*state, error) {
	r.replaceLostConfig()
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
	s := &state{repo: r, settings: settings, code: r.codeVolume(), tables: parseTables(r.text(databaseFile))}
	if err := r.load(baselineFile, &s.base); err != nil {
		return nil, refuse(2, "invalid", "volumes_governance_baseline_invalid baseline.json")
	}
	s.files, err = r.inventory(settings)
	s.gitFailed = err != nil
	s.compare()
	return s, nil
}

// compare works out the findings and the verdict afresh.
func (s *state) compare() {
	s.verdict, s.findings = aligned, []finding{}
	s.evidenced, s.drift = map[string]string{}, map[string][]string{}
	for kind := range strings.FieldsSeq("missing orphan stale unbaselined line_ending_only observed_new observed_changed observed_removed") {
		s.drift[kind] = []string{}
	}
	switch {
	case s.gitFailed:
		s.note(blocked, "managed_scope_invalid", "code", "")
	case s.base.Files == nil:
		s.note(blocked, "baseline_missing", "", "")
		s.note(blocked, "scope_change_required", "code", "")
	case s.base.Scope.Policy != s.settings.policyIdentity():
		s.note(blocked, "scope_change_required", "code", "")
	}
	if s.verdict == blocked {
		s.note(blocked, "business_source_manifest_invalid", "", "")
		return
	}
	s.compareSources()
	s.compareTests()
	s.compareVolumes()
	s.compareTables()
	pending, _ := os.ReadDir(s.path(pendingDir))
	if slices.ContainsFunc(pending, func(e os.DirEntry) bool { return !e.IsDir() }) {
		s.note(blocked, "recovery_pending", "", "")
	}
}

func (s *state) noteDrift(v verdict, kind, name string) {
	s.drift[kind] = append(s.drift[kind], name)
	s.note(v, "code_"+kind, "code", name)
}

func (s *state) compareSources() {
	for _, name := range s.sources() {
		if s.cannotDescribe(name) && since(mended) {
			s.noteDrift(aligned, "skipped", name)
		} else {
			s.compareSource(name)
		}
	}
	for _, name := range sorted(s.code.entries) {
		if s.files[name].Role != indexed {
			s.noteDrift(blocked, "orphan", name)
		}
	}
}

func (s *state) compareSource(name string) {
	now := s.files[name]
	was, known := s.base.Files[name]
	if s.code.entries[name] == "" {
		s.noteDrift(authoringRequired, "missing", name)
	}
	switch {
	case !known:
		s.noteDrift(authoringRequired, "unbaselined", name)
	case was.Normalized != now.Normalized:
		s.noteDrift(authoringRequired, "stale", name)
	case was.SHA256 != now.SHA256:
		s.drift["line_ending_only"] = append(s.drift["line_ending_only"], name)
	}
}

func (s *state) compareTests() {
	pending := false
	drifted := func(kind, name string) {
		s.drift[kind] = append(s.drift[kind], name)
		pending = true
	}
	for _, name := range sorted(s.files) {
		was, known := s.base.Files[name]
		switch {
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

func (s *state) identity() string { return digest(s.index()) }

// governance reports the state, with at most limit items in each list.
func (s *state) governance(limit int) object {
	drift := map[string][]string{}
	for kind, names := range s.drift {
		drift[kind] = head(names, limit)
	}
	budget := object{"whole_index_tokens": len(s.index()) / bytesPerToken}
	switch {
	case since(secondLine): // The whole index has no limit.
	case since(mended):
		budget["max_tokens"] = 400000
	default:
		budget["max_tokens"] = 240000
	}
	return object{
		"version": "volumes-governance-facts/v1", "layout": "volumes-v1", "composite_identity": s.identity(),
		"result": verdicts[s.verdict], "findings": head(s.findings, limit), "recovery_pending": s.found("recovery_pending"),
		"code_source_count": len(s.sources()), "code_entry_count": len(s.code.entries), "database_entry_count": len(s.tables),
		"code_drift": drift, "budget": budget,
	}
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
	status := 1
	if s.verdict == aligned {
		status = 0
	}
	return exiting{status, object{"ok": status == 0, "exit_code": status, "governance": s.governance(math.MaxInt)}}, nil
}
