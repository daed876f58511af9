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
		return object{"plan": object{"interaction_required": settings.Scope.Approval == "review"}}, nil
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
	maps.DeleteFunc(s.base.Files, func(_ string, file fingerprint) bool { return file.Role == observed })
	for name, file := range s.files {
		if file.Role == observed {
			s.base.Files[name] = file
		}
	}
	return object{"status": "applied"}, c.save(baselineFile, s.base)
}

// applyScope applies an edited policy, unless that would drop entries or wants a person's approval.
func applyScope(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	dropped := func(name string) bool { return s.settings.role(name) != indexed }
	if s.settings.Scope.Approval == "review" || slices.ContainsFunc(sorted(s.code.entries), dropped) {
		return nil, refuse(2, "managed_scope_invalid", "a person must review this")
	}
	s.base.Scope.Policy = s.settings.policyIdentity()
	return object{"status": "applied"}, c.save(baselineFile, s.base)
}
