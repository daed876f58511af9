package main

import (
	"maps"
	"slices"
	"strings"
)

func refuseScope(reason string) { refuse(2, "managed_scope_invalid", reason) }

// editScope makes a command of an edit to the policy.
func editScope(edit func(*policy)) func() any {
	return func() any {
		settings := readConfig()
		edit(&settings.Scope)
		save(configFile, settings)
		return "edited"
	}
}

func addRule(p *policy) {
	added := rule{ID: operands[0], Action: flag("action"), Pattern: flag("pattern"), Kind: flag("pattern-kind"), Enabled: true}
	if slices.ContainsFunc(p.Rules, func(r rule) bool { return r.ID == added.ID }) {
		refuseScope("a rule needs a new id")
	}
	if strings.Contains(added.Pattern, "[") || added.Kind != "glob" && strings.ContainsAny(added.Pattern, "*?") {
		refuseScope("the pattern holds a character that its kind does not take")
	}
	p.Rules = append(p.Rules, added)
}

func removeRule(p *policy) {
	p.Rules = slices.DeleteFunc(p.Rules, func(r rule) bool { return r.ID == operands[0] })
}

// withPaths is a list of files as aoci reports it.
func withPaths(names []string) (files []object) {
	for _, name := range names {
		files = append(files, object{"path": name})
	}
	return files
}

// previewScope lists what the policy covers or, given a file of candidates, plans its application.
func previewScope() any {
	if flag("candidate-file") == "" {
		s := state{files: readConfig().Scope.inventory()}
		return object{"evaluation": object{"index": withPaths(s.sources())}}
	}
	s := assess()
	if s.settings.Scope.Observe != "informational" && s.testChanges()["observed_changed"] != nil {
		refuseScope("observed_evidence_review_required")
	}
	for _, name := range s.sources() {
		was, known := s.base.Files[name]
		if known && was.SHA256 != s.files[name].SHA256 && !since(mended) {
			refuseScope("managed_scope_index_source_stale: " + name)
		}
	}
	return object{"plan": object{
		"interaction_required": s.wantsApproval(), "index_removed": withPaths(s.leaving()),
		"risk": object{"cognition_coverage_reduction": len(s.leaving()) > 0},
	}}
}

// leaving lists the scanned files that the edited policy no longer indexes.
func (s *state) leaving() []string {
	return slices.DeleteFunc(sorted(s.base.Files), func(name string) bool {
		return s.base.Files[name].Role == observed || s.settings.Scope.role(name) == indexed
	})
}

// wantsApproval is false where no approval would help.
func (s *state) wantsApproval() bool {
	return s.settings.Scope.Approval == "review" || since(mended) && len(s.leaving()) > 0
}

// applyScope applies an edited policy. One that covers less than before needs a person's approval.
func applyScope() any {
	s := assess()
	approved := s.wantsApproval() && flag("approval-file") != ""
	if !approved && (s.wantsApproval() || len(s.leaving()) > 0) {
		refuseScope("cognition_coverage_reduction_requires_independent_review")
	}
	for _, name := range s.leaving() {
		delete(s.base.Files, name)
	}
	s.scanTests()
	// Files that come into the scope are scanned, and want an entry. The others stay as they were.
	maps.Copy(s.files, s.base.Files)
	s.base.Files = s.files
	s.base.Policy = digest(s.settings.Scope)
	save(baselineFile, s.base)
	return "applied"
}

// scanTests enters the tests in the state's baseline as they are now.
func (s *state) scanTests() {
	maps.DeleteFunc(s.base.Files, func(_ string, file fingerprint) bool { return file.Role == observed })
	for name, file := range s.files {
		if file.Role == observed {
			s.base.Files[name] = file
		}
	}
}

func acknowledgeTests() any {
	s := assess()
	if flag("reviewed-by") == "" || s.findings["scope_change_required"] != nil {
		refuse(2, "invalid", "nothing can be acknowledged")
	}
	if !since(mended) && slices.ContainsFunc(git("ls-files", "-z", "--deleted"), testFile.MatchString) {
		refuseScope("observed_evidence_review_required")
	}
	s.scanTests()
	save(baselineFile, s.base)
	return "acknowledged"
}
