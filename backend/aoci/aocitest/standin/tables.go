package main

import (
	"maps"
	"slices"
	"strings"
)

const (
	databaseMark = "#AOCI-DATABASE-VOLUME: 1\n"
	tablePrefix  = "database://"
)

func init() {
	commands["database cognition bootstrap"] = bootstrap
	commands["cognition system lineage"] = projection
	commands["cognition system relations"] = projection
	commands["cognition system impact"] = impact
}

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
	if err := c.saveWith(s.base, databaseFile, databaseMark); err != nil {
		return nil, err
	}
	return object{"status": "applied"}, c.saveWith(s.base, rootFile, c.text(rootFile)+volumeLine("database", databaseFile, "table-fras-v2", "meta"))
}

// compareTables holds the entries against the saved evidence. The live database is no input.
func (s *state) compareTables() {
	if !s.has(databaseFile) {
		return
	}
	accepted, seen := s.accepted(), map[string]bool{}
	for _, source := range s.settings.Sources {
		saved := s.evidence(source.ID)
		if seen[source.ID] = saved.Hash != ""; !seen[source.ID] || saved.Hash != accepted[source.ID].Hash {
			s.note(evidenceRequired, "database_evidence_baseline_stale", "database", source.ID)
		}
		maps.Copy(s.evidenced, saved.Tables)
	}
	for _, ref := range sorted(s.evidenced) {
		if s.tables.entries[strings.TrimPrefix(ref, tablePrefix)] == "" {
			s.note(authoringRequired, "database_cognition_missing", "database", ref)
		} else if s.base.Tables[ref] != s.evidenced[ref] {
			s.note(authoringRequired, "database_cognition_stale", "database", ref)
		}
	}
	for _, name := range sorted(s.tables.entries) {
		if id, _, _ := strings.Cut(name, "/"); !seen[id] {
			s.note(evidenceRequired, "database_evidence_unavailable", "database", tablePrefix+name)
		} else if s.evidenced[tablePrefix+name] == "" {
			s.note(blocked, "database_cognition_orphan", "database", tablePrefix+name)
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
		for target := range strings.SplitSeq(entryLine.FindStringSubmatch(entries[ref])[2], ",") {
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
