package main

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// The verdicts, mildest first.
const (
	aligned = iota
	authoringRequired
	evidenceRequired
	blocked
)

var verdictNames = []string{"aligned", "authoring_required", "evidence_required", "blocked"}

// baseline says which bytes of each file, and which evidence of each table, the index describes.
type baseline struct {
	Files  map[string]fingerprint `json:"files"`
	Policy string                 `json:"policy_identity"`
	Tables struct {
		Entries []tableHash `json:"entries"`
	} `json:"database_cognition,omitzero"`
}

// state is a repository compared with its baseline.
type state struct {
	settings config
	base     baseline
	files    map[string]fingerprint
	// root is where the index was begun, with a slash at its end. A clone keeps it.
	root string
	// entries holds each entry's line by its reference, such as "code:src/a.go".
	entries map[string]string
	// evidence holds the hash of each table's saved definition.
	evidence map[string]string

	// findings lists, for each code, what the findings with that code are about.
	findings map[string][]string
	verdict  int
}

// assess reads the repository and compares it with its baseline.
func assess() *state {
	replaceLostConfig()
	s := &state{settings: readConfig()}
	for _, name := range volumeFiles {
		declared := name == rootFile || strings.Contains(read(rootFile), "path="+name)
		if declared && !has(name) {
			refuse(3, "config", "declared_volume_missing: "+name)
		}
	}
	if !load(baselineFile, &s.base) {
		refuse(2, "invalid", "volumes_governance_baseline_invalid")
	}
	s.readVolumes()
	s.files = s.settings.Scope.inventory()
	s.compare()
	return s
}

func (s *state) note(verdict int, code, target string) {
	s.verdict = max(s.verdict, verdict)
	s.findings[code] = append(s.findings[code], target)
}

// compare works out the findings and the verdict afresh.
func (s *state) compare() {
	s.verdict, s.findings = aligned, map[string][]string{}
	if s.base.Files == nil {
		s.note(blocked, "baseline_missing", "")
	}
	if s.base.Policy != digest(s.settings.Scope) {
		s.note(blocked, "scope_change_required", "")
		return
	}
	s.compareSources()
	s.compareTests()
	s.compareTables()
	for id, name := range map[string]string{"code": codeFile, "database": databaseFile} {
		if has(name) && s.base.Files[name].Normalized != fingerprintOf(name).Normalized {
			s.note(blocked, id+"_volume_unbaselined", name)
		}
	}
	receipts, _ := fs.Glob(os.DirFS(inRepo(pendingDir)), "*.json")
	if len(receipts) > 0 {
		s.note(blocked, "recovery_pending", "")
	}
}

// sources lists the files that count towards the index, whether or not they can have an entry.
func (s *state) sources() []string {
	return slices.DeleteFunc(sorted(s.files), func(name string) bool {
		return s.files[name].Role != indexed || slices.Contains(volumeFiles, name)
	})
}

// cannotDescribe finds a file without an entry that is empty, binary or too large to get one.
func (s *state) cannotDescribe(name string) bool {
	file := s.files[name]
	return s.entries[codePrefix+name] == "" && (file.Size == 0 || file.binary || file.Size > 1<<20)
}

func (s *state) compareSources() {
	for _, name := range s.sources() {
		if s.cannotDescribe(name) && since(mended) {
			s.note(aligned, "code_skipped", name)
			continue
		}
		if s.entries[codePrefix+name] == "" {
			s.note(authoringRequired, "code_missing", name)
		}
		was, known := s.base.Files[name]
		if !known {
			s.note(authoringRequired, "code_unbaselined", name)
		} else if was.Normalized != s.files[name].Normalized {
			s.note(authoringRequired, "code_stale", name)
		}
	}
	for _, name := range s.described(codePrefix) {
		if s.files[name].Role != indexed {
			s.note(blocked, "code_orphan", name)
		}
	}
}

// testChanges lists the tests that differ from the baseline, by the kind of change.
func (s *state) testChanges() map[string][]string {
	changes := map[string][]string{}
	all := maps.Clone(s.files)
	maps.Copy(all, s.base.Files)
	for _, name := range sorted(all) {
		was, now := s.base.Files[name], s.files[name]
		switch {
		case was.Role == observed && now.Role != observed:
			changes["observed_removed"] = append(changes["observed_removed"], name)
		case now.Role == observed && was.SHA256 == "":
			changes["observed_new"] = append(changes["observed_new"], name)
		case now.Role == observed && was.Normalized != now.Normalized:
			changes["observed_changed"] = append(changes["observed_changed"], name)
		}
	}
	return changes
}

func (s *state) compareTests() {
	if s.settings.Scope.Observe != "informational" && len(s.testChanges()) > 0 {
		s.note(blocked, "observed_pending", "")
	}
}

// wholeIndex is the text of all the volumes.
func wholeIndex() string {
	return read(rootFile) + read(metaFile) + read(codeFile) + read(databaseFile)
}

func check() any {
	s := assess()
	appendLine(inRepo(".aoci/ledger.jsonl"), object{"op": "check"})
	if s.verdict != aligned {
		exitStatus = 1
	}
	if !has(codeFile) {
		return object{"score": object{}} // The Legacy layout has no verdict.
	}
	var findings []object
	for _, code := range sorted(s.findings) {
		for _, target := range s.findings[code] {
			findings = append(findings, object{"code": code, "target": target})
		}
	}
	drift := map[string][]string{}
	if s.findings["scope_change_required"] == nil {
		drift = s.testChanges()
	}
	for kind := range strings.FieldsSeq("missing unbaselined stale orphan skipped") {
		drift[kind] = s.findings["code_"+kind]
	}
	budget := object{"whole_index_tokens": len(wholeIndex()) / bytesPerToken, "max_tokens": 400000}
	return object{"governance": object{
		"result": verdictNames[s.verdict], "findings": findings, "code_drift": drift, "budget": budget,
		"composite_identity": digest(wholeIndex()), "recovery_pending": s.findings["recovery_pending"] != nil,
		"code_source_count": len(s.sources()), "code_entry_count": len(s.described(codePrefix)),
		"database_entry_count": len(s.described(tablePrefix)),
	}}
}
