package main

import (
	"maps"
	"slices"
	"strings"
)

func bootstrap(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	unready := func(source source) bool {
		saved := c.evidence(source.ID).Hash
		return saved == "" || saved != c.accepted()[source.ID].Hash
	}
	if s.verdict != aligned || c.has(databaseFile) || len(s.settings.Sources) == 0 || slices.ContainsFunc(s.settings.Sources, unready) {
		return nil, refuse(2, "database_bootstrap_stopped", "not ready")
	}
	root := c.text(rootFile) + volumeLine("database", databaseFile, "table-fras-v2", "meta")
	return object{"status": "applied"}, s.saveIndex(map[string]string{databaseFile: databaseMark, rootFile: root})
}

// compareTables holds the entries against the saved evidence. The live database is no input.
func (s *state) compareTables() {
	if !s.has(databaseFile) {
		return
	}
	accepted, seen := s.accepted(), map[string]bool{}
	for _, source := range s.settings.Sources {
		saved := s.evidence(source.ID)
		seen[source.ID] = saved.Hash != ""
		if !seen[source.ID] || saved.Hash != accepted[source.ID].Hash {
			s.note(evidenceRequired, "database_evidence_baseline_stale", "database", source.ID)
		}
		maps.Copy(s.evidenced, saved.Tables)
	}
	for _, ref := range sorted(s.evidenced) {
		if s.tables[ref] == "" {
			s.note(authoringRequired, "database_cognition_missing", "database", ref)
		} else if !slices.Contains(s.base.Tables.Bindings, binding{ref, s.evidenced[ref]}) {
			s.note(authoringRequired, "database_cognition_stale", "database", ref)
		}
	}
	for _, ref := range sorted(s.tables) {
		sourceID, _, _ := strings.Cut(strings.TrimPrefix(ref, tablePrefix), "/")
		if !seen[sourceID] {
			s.note(evidenceRequired, "database_evidence_unavailable", "database", ref)
		} else if s.evidenced[ref] == "" {
			s.note(blocked, "database_cognition_orphan", "database", ref)
		}
	}
}

type relation struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
}

func (s *state) relations() []relation {
	entries, all := s.entries(), []relation{}
	for _, ref := range sorted(entries) {
		parsed, _ := parseEntry(entries[ref])
		for target := range strings.SplitSeq(parsed.fields["R"], ",") {
			if entries[target] != "" {
				all = append(all, relation{ref, target, "cognition_relation"})
			}
		}
	}
	return all
}

func projection(c call) (any, error) {
	s, err := c.assess()
	if err != nil {
		return nil, err
	}
	lineage := []object{}
	for _, ref := range sorted(s.entries()) {
		status := "current"
		if slices.Contains(s.drift["stale"], strings.TrimPrefix(ref, "code:")) {
			status = "stale"
		}
		lineage = append(lineage, object{"object_ref": ref, "status": status})
	}
	return object{"lineage": lineage, "relations": s.relations()}, nil
}

// impact follows relations in both directions.
func impact(c call) (any, error) {
	s, err := c.assess()
	table := c.flag("object")
	if err != nil || !strings.HasPrefix(table, tablePrefix) || s.entries()[table] == "" {
		return nil, refuse(2, "database_impact_invalid", "not a table with an entry")
	}
	neighbours := map[string][]string{}
	for _, r := range s.relations() {
		neighbours[r.From], neighbours[r.To] = append(neighbours[r.From], r.To), append(neighbours[r.To], r.From)
	}
	paths := map[string][]string{table: {table}}
	for queue := []string{table}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if paths[next] == nil {
				paths[next], queue = append(slices.Clone(paths[queue[0]]), next), append(queue, next)
			}
		}
	}
	affected := []object{}
	for _, ref := range sorted(paths) {
		if strings.HasPrefix(ref, "code:") {
			affected = append(affected, object{"object_ref": ref, "distance": len(paths[ref]) - 1, "path": paths[ref]})
		}
	}
	return object{"complete": true, "affected_code_objects": affected}, nil
}
