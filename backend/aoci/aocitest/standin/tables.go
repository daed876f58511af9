package main

import (
	"maps"
	"slices"
	"strings"
)

// bootstrap adds the volume of tables.
func bootstrap() any {
	s := assess()
	unready := slices.ContainsFunc(s.settings.Sources, func(source source) bool { return !source.isAccepted() })
	if unready || len(s.settings.Sources) == 0 || s.verdict != aligned || has(databaseFile) {
		refuse(2, "database_bootstrap_stopped", "not ready")
	}
	s.writeVolumes(map[string]string{databaseFile: databaseMark, rootFile: read(rootFile) + volumeLine("database", databaseFile)})
	save(baselineFile, s.base)
	return "added"
}

// compareTables holds the entries against the saved evidence. The live database is no input.
func (s *state) compareTables() {
	if !has(databaseFile) {
		return
	}
	s.evidence = map[string]string{}
	hasEvidence := map[string]bool{}
	for _, source := range s.settings.Sources {
		saved := savedSnapshot(source.ID)
		hasEvidence[source.ID] = saved.Hash != ""
		maps.Copy(s.evidence, saved.byTable())
		if !source.isAccepted() {
			s.note(evidenceRequired, "database_evidence_baseline_stale", source.ID)
		}
	}
	describedAs := snapshot{Tables: s.base.Tables.Entries}.byTable()
	for _, ref := range sorted(s.evidence) {
		if s.entries[ref] == "" {
			s.note(authoringRequired, "database_cognition_missing", ref)
		} else if describedAs[ref] != s.evidence[ref] {
			s.note(authoringRequired, "database_cognition_stale", ref)
		}
	}
	for _, name := range s.described(tablePrefix) {
		sourceID, _, _ := strings.Cut(name, "/")
		if !hasEvidence[sourceID] {
			s.note(evidenceRequired, "database_evidence_unavailable", tablePrefix+name)
		} else if s.evidence[tablePrefix+name] == "" {
			s.note(blocked, "database_cognition_orphan", tablePrefix+name)
		}
	}
}

// related lists the entries that an entry names in its field R.
func (s *state) related(ref string) []string {
	fields := entryShape.FindStringSubmatch(s.entries[ref])
	if fields == nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(fields[2], ","), func(target string) bool { return s.entries[target] == "" })
}

func projection() any {
	s := assess()
	var lineage, relations []object
	for _, ref := range sorted(s.entries) {
		status := "current"
		if slices.Contains(s.findings["code_stale"], strings.TrimPrefix(ref, codePrefix)) {
			status = "stale"
		}
		lineage = append(lineage, object{"object_ref": ref, "status": status})
		for _, target := range s.related(ref) {
			relations = append(relations, object{"from": ref, "to": target, "kind": "cognition_relation"})
		}
	}
	return object{"lineage": lineage, "relations": relations}
}

// impact follows relations from a table, in both directions.
func impact() any {
	s, table := assess(), flag("object")
	if s.entries[table] == "" {
		refuse(2, "database_impact_invalid", "not a table with an entry")
	}
	neighbours := map[string][]string{}
	for _, ref := range sorted(s.entries) {
		for _, target := range s.related(ref) {
			neighbours[ref] = append(neighbours[ref], target)
			neighbours[target] = append(neighbours[target], ref)
		}
	}
	routes := map[string][]string{table: {table}}
	for queue := []string{table}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if routes[next] == nil {
				routes[next] = append(slices.Clone(routes[queue[0]]), next)
				queue = append(queue, next)
			}
		}
	}
	var affected []object
	for _, ref := range sorted(routes) {
		if strings.HasPrefix(ref, codePrefix) {
			affected = append(affected, object{"object_ref": ref, "distance": len(routes[ref]) - 1, "path": routes[ref]})
		}
	}
	return object{"complete": true, "affected_code_objects": affected}
}
