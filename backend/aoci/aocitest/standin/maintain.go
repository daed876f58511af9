package main

import (
	"slices"
	"strings"
)

const (
	batchLimit = 20
	// sampleLimit is how much of each of its lists a tool's answer shows. Only check shows all.
	sampleLimit = 20
)

// candidate is a file or a table that wants an entry.
type candidate struct {
	Domain         string `json:"domain"`
	Change         string `json:"change"`
	ObjectRef      string `json:"object_ref"`
	Path           string `json:"path,omitempty"`
	ExistingEntry  string `json:"existing_entry,omitempty"`
	SourceSHA256   string `json:"source_sha256,omitempty"`
	EvidenceSHA256 string `json:"evidence_sha256,omitempty"`
	CandidateID    string `json:"candidate_id"`
	BatchID        string `json:"batch_id,omitempty"`
}

func newCandidate(domain, ref, existing, hash string) candidate {
	c := candidate{Domain: domain, Change: "update", ObjectRef: ref, ExistingEntry: existing, CandidateID: digest(ref, hash)}
	if existing == "" {
		c.Change = "create"
	}
	return c
}

// batchID follows from the index and the candidates, so a batch can be checked without being stored.
func (s *state) batchID(candidateIDs []string) string {
	return digest(s.identity(), slices.Sorted(slices.Values(candidateIDs)))
}

// wantedFiles lists the files that wait for an entry, in path order.
func (s *state) wantedFiles() (wanted []candidate) {
	names := slices.Concat(s.drift["missing"], s.drift["stale"], s.drift["unbaselined"])
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if s.cannotDescribe(name) {
			continue
		}
		hash := s.files[name].SHA256
		c := newCandidate("code", codePrefix+name, s.code.entries[name], hash)
		c.Path, c.SourceSHA256 = name, hash
		wanted = append(wanted, c)
	}
	return wanted
}

func (s *state) wantedTables() (wanted []candidate) {
	for _, ref := range s.targets("database_cognition_missing", "database_cognition_stale") {
		c := newCandidate("database", ref, s.tables[ref], s.evidenced[ref])
		c.EvidenceSHA256 = s.evidenced[ref]
		wanted = append(wanted, c)
	}
	return wanted
}

// orphans lists the entries whose file or table is gone.
func (s *state) orphans() []string {
	refs := append([]string{}, s.targets("database_cognition_orphan")...)
	for _, name := range s.drift["orphan"] {
		refs = append(refs, codePrefix+name)
	}
	return refs
}

// undescribable lists the files that old releases want an entry for, and yet never hand out.
func (s *state) undescribable() (marked []string) {
	for _, name := range s.drift["missing"] {
		if s.cannotDescribe(name) {
			marked = append(marked, "pending_curation:"+name)
		}
	}
	return marked
}

// handsOutWork is false while anything blocks the repository, except that the newest release
// lets deleted files be removed together with a batch.
func (s *state) handsOutWork() bool {
	return !slices.ContainsFunc(s.findings, func(f finding) bool {
		removable := f.Code == "code_orphan" && since(secondLine)
		return f.verdict > authoringRequired && !removable
	})
}

// maintain answers with the next batch: files first, and then tables if there is room.
func maintain(s *state, a arguments) (any, error) {
	files, tables := s.wantedFiles(), s.wantedTables()
	total := len(files) + len(tables)
	room := 0
	if s.handsOutWork() {
		room = batchLimit
	}
	files = head(files, room)
	tables = head(tables, room-len(files))
	included := len(files) + len(tables)

	answer := object{
		"version": 1, "aligned": s.verdict == aligned, "governance": s.governance(sampleLimit),
		"orphan_remove_candidates": append(s.orphans(), s.undescribable()...),
		"authoring_batch":          object{"total_targets": total, "included": included, "remaining": total - included},
	}
	if len(files) > 0 {
		answer["code_plan"] = s.codePlan(files)
	}
	if len(tables) > 0 {
		answer["database_plan"] = s.tablePlan(tables)
	}
	answer["candidates"] = append(append([]candidate{}, files...), tables...)

	switch {
	case len(s.undescribable()) > 0:
		answer["status"], answer["result"] = "stopped", verdicts[blocked]
	case included > 0:
		answer["status"], answer["result"] = "repair_required", verdicts[authoringRequired]
		s.addRules(answer, a.IncludeInstructions)
	case s.verdict == aligned:
		answer["status"], answer["result"] = "applied", verdicts[aligned]
	default:
		answer["status"], answer["result"] = "stopped", verdicts[s.verdict]
	}
	return answer, nil
}

// stampBatch gives the candidates their batch's id, and returns it.
func (s *state) stampBatch(batch []candidate) string {
	var ids []string
	for _, c := range batch {
		ids = append(ids, c.CandidateID)
	}
	id := s.batchID(ids)
	for i, c := range batch {
		if c.Domain == "database" || !since(secondLine) {
			batch[i].BatchID = id
		}
	}
	return id
}

func (s *state) codePlan(files []candidate) object {
	return object{"batch_id": s.stampBatch(files), "included": len(files)}
}

// tablePlan carries each table's evidence, which is all that its writer gets to see.
func (s *state) tablePlan(tables []candidate) object {
	var evidenced []object
	for _, c := range tables {
		sourceID, _, _ := strings.Cut(strings.TrimPrefix(c.ObjectRef, tablePrefix), "/")
		var evidence object
		_ = s.load(tableEvidenceFile(sourceID, c.EvidenceSHA256), &evidence)
		evidenced = append(evidenced, object{
			"candidate_id": c.CandidateID, "object_ref": c.ObjectRef, "source_id": sourceID,
			"table_evidence_sha256": c.EvidenceSHA256, "existing_database_entry": c.ExistingEntry,
			"evidence_bundle": object{"object_ref": c.ObjectRef, "table_evidence_sha256": c.EvidenceSHA256, "table_evidence": evidence},
		})
	}
	return object{"batch_id": s.stampBatch(tables), "target_count": len(tables), "candidates": evidenced}
}

// rulesSent is true once this process has sent the authoring rules.
var rulesSent bool

// addRules tells the writer how to write. The newest release does so once, and then only when asked.
func (s *state) addRules(answer object, asked bool) {
	if since(secondLine) && rulesSent && !asked {
		answer["instructions_ref"] = object{"recall_input": "include_instructions"}
		return
	}
	rulesSent = true
	answer["instructions"] = instructions
	answer["authoring_meta"] = s.text(metaFile)
}
