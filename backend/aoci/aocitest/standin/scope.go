package main

import (
	"maps"
	"slices"
	"strings"
)

func listRules(_ call, settings config) (any, error) { return settings.Scope.Rules, nil }

func setApprovalMode(c call, settings config) (any, error) {
	settings.Scope.Approval = strings.Join(c.args, "")
	return c.savePolicy(settings)
}

func (r repo) savePolicy(settings config) (any, error) {
	return object{"status": "scope_refresh_required", "baseline_advanced": false, "index_changed": false}, r.save(configFile, settings)
}

func addRule(c call, settings config) (any, error) {
	added := rule{
		ID: strings.Join(c.args, " "), Action: c.flag("action"), Reason: c.flag("reason"),
		Pattern: c.flag("pattern"), Kind: c.flag("pattern-kind"), Enabled: true,
	}
	taken := slices.ContainsFunc(settings.Scope.Rules, func(r rule) bool { return r.ID == added.ID })
	if len(c.args) != 1 || added.Pattern == "" || taken {
		return nil, refuse(2, "managed_scope_invalid", "a rule needs a new id and a pattern")
	}
	forbidden := "*?["
	if added.Kind == "glob" {
		forbidden = "["
	}
	if strings.ContainsAny(added.Pattern, forbidden) {
		return nil, refuse(2, "managed_scope_invalid", "a %s pattern cannot hold any of %s", added.Kind, forbidden)
	}
	settings.Scope.Rules = append(settings.Scope.Rules, added)
	return c.savePolicy(settings)
}

func removeRule(c call, settings config) (any, error) {
	settings.Scope.Rules = slices.DeleteFunc(settings.Scope.Rules, func(r rule) bool { return slices.Contains(c.args, r.ID) })
	return c.savePolicy(settings)
}

func setObservePolicy(c call, settings config) (any, error) {
	if len(c.args) != 1 || c.args[0] != "informational" && c.args[0] != "review_required" {
		return nil, refuse(3, "config", "unknown policy %q", c.args)
	}
	settings.Scope.Observe = c.args[0]
	return c.savePolicy(settings)
}

func preview(c call, settings config) (any, error) {
	files, err := c.inventory(settings)
	if err != nil {
		return nil, refuse(3, "config", "%v", err)
	}
	if c.flag("candidate-file") != "" {
		return planScope(c)
	}
	roles := map[string][]object{indexed: {}, observed: {}}
	for _, name := range sorted(files) {
		role := files[name].Role
		roles[role] = append(roles[role], object{"path": name, "role": role})
	}
	return object{"policy": settings.Scope, "evaluation": roles, "index_count": len(roles[indexed]), "observe_count": len(roles[observed])}, nil
}

func acknowledge(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	if c.flag("reviewed-by") == "" || s.found("business_source_manifest_invalid") {
		return nil, refuse(2, "invalid", "nothing can be acknowledged")
	}
	deleted, _ := c.git("ls-files", "-z", "--deleted")
	if !since(mended) && slices.ContainsFunc(deleted, testFile.MatchString) {
		return nil, refuse(2, "managed_scope_invalid", "observed_evidence_review_required")
	}
	maps.DeleteFunc(s.base.Files, func(_ string, file fingerprint) bool { return file.Role == observed })
	for name, file := range s.files {
		if file.Role == observed {
			s.base.Files[name] = file
		}
	}
	return object{"status": "applied"}, c.save(baselineFile, s.base)
}

// leaving lists the scanned files that the edited policy no longer indexes.
func (s *state) leaving() []string {
	return slices.DeleteFunc(sorted(s.base.Files), func(name string) bool {
		return s.base.Files[name].Role == observed || s.settings.role(name) == indexed
	})
}

// wantsApproval is false where no approval would help.
func (s *state) wantsApproval() bool {
	return s.settings.Scope.Approval == "review" || since(mended) && len(s.leaving()) > 0
}

func planScope(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	if reason := s.hindersScopeChange(); reason != "" {
		return nil, refuse(2, "managed_scope_invalid", "%s", reason)
	}
	removed := []object{}
	for _, name := range s.leaving() {
		removed = append(removed, object{"path": name})
	}
	risk := object{"cognition_coverage_reduction": len(removed) > 0}
	return object{"plan": object{"interaction_required": s.wantsApproval(), "index_removed": removed, "risk": risk}}, nil
}

// hindersScopeChange names changes to tests that nobody has seen, and in old releases to any file.
func (s *state) hindersScopeChange() string {
	for _, name := range sorted(s.files) {
		was, now := s.base.Files[name], s.files[name]
		switch {
		case was.SHA256 == "" || was.SHA256 == now.SHA256:
		case now.Role == observed && s.settings.Scope.Observe != "informational":
			return "observed_evidence_review_required"
		case now.Role == indexed && !since(mended) && !strings.HasPrefix(name, "aoci."):
			return "managed_scope_index_source_stale: " + name
		}
	}
	return ""
}

// applyScope applies an edited policy. One that covers less than before needs a person's approval.
func applyScope(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	approved := s.wantsApproval() && c.flag("approval-file") != ""
	if !approved && (s.wantsApproval() || len(s.leaving()) > 0) {
		return nil, refuse(2, "managed_scope_invalid", "cognition_coverage_reduction_requires_independent_review")
	}
	for _, name := range s.leaving() {
		delete(s.base.Files, name)
	}
	maps.DeleteFunc(s.base.Files, func(_ string, file fingerprint) bool { return file.Role == observed })
	// Files that come into the scope are scanned, and want an entry.
	for name, file := range s.files {
		if _, known := s.base.Files[name]; !known || file.Role == observed {
			s.base.Files[name] = file
		}
	}
	s.base.Scope.Policy = s.settings.policyIdentity()
	return object{"status": "applied"}, c.save(baselineFile, s.base)
}
