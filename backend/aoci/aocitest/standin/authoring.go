package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const batchLimit = 20

type candidate struct {
	Domain       string `json:"domain"`
	Change       string `json:"change"`
	ObjectRef    string `json:"object_ref"`
	Path         string `json:"path,omitempty"`
	SourceSHA256 string `json:"source_sha256,omitempty"`
	CandidateID  string `json:"candidate_id"`
	BatchID      string `json:"batch_id,omitempty"`
}

type submission struct {
	Path         string `json:"path"`
	ObjectRef    string `json:"object_ref"`
	SourceSHA256 string `json:"source_sha256"`
	CandidateID  string `json:"candidate_id"`
	NewEntry     string `json:"new_entry"`
}

// batch is the work that is due next. Its id follows from the repository, so nothing is stored.
type batch struct {
	id         string
	candidates []candidate
	total      int
}

func change(existing string) string {
	if existing == "" {
		return "create"
	}
	return "update"
}

func (s *state) nextBatch() batch {
	all := []candidate{}
	if s.verdict == authoringRequired {
		names := slices.Concat(s.drift["missing"], s.drift["stale"], s.drift["unbaselined"])
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			hash := s.files[name].SHA256
			all = append(all, candidate{"code", change(s.code.entries[name]), "code:" + name, name, hash, digest(name, hash), ""})
		}
		for _, ref := range s.targets("database_cognition_missing", "database_cognition_stale") {
			all = append(all, candidate{Domain: "database", Change: change(s.base.Tables[ref]), ObjectRef: ref, CandidateID: digest(ref, s.evidenced[ref])})
		}
	}
	b := batch{candidates: all[:min(len(all), cmp.Or(s.settings.BatchEntries, batchLimit))], total: len(all)}
	b.id = digest(s.index(), b.candidates)
	return b
}

func maintain(s *state, _ arguments) (any, error) {
	b := s.nextBatch()
	orphans := append([]string{}, s.targets("database_cognition_orphan")...)
	for _, name := range s.drift["orphan"] {
		orphans = append(orphans, "code:"+name)
	}
	plan := object{"total_targets": b.total, "included": len(b.candidates), "remaining": b.total - len(b.candidates), "batch_id": b.id}
	answer := object{
		"version": 1, "status": []string{"applied", "repair_required", "stopped", "stopped"}[s.verdict],
		"result": verdicts[s.verdict], "aligned": s.verdict == aligned, "governance": s.governance(),
		"candidates": b.candidates, "orphan_remove_candidates": orphans, "authoring_batch": plan,
	}
	for i, c := range b.candidates {
		answer[c.Domain+"_plan"] = plan
		if !later() {
			b.candidates[i].BatchID = b.id
		}
	}
	return answer, nil
}

func updateEntries(s *state, a arguments) (any, error) {
	stop := func(status, code string) (any, error) {
		return object{"version": 1, "status": status, "aligned": false, "attempted": len(a.Entries), "applied": 0, "findings": []finding{{Code: code}}}, nil
	}
	b := s.nextBatch()
	if cmp.Or(a.CodeBatchID, a.BatchID) != b.id || len(a.Entries) != len(b.candidates) || b.total == 0 {
		return stop("stopped", "write_conflict")
	}
	for _, c := range b.candidates {
		at := slices.IndexFunc(a.Entries, func(e submission) bool { return e.CandidateID == c.CandidateID && e.SourceSHA256 == c.SourceSHA256 })
		if at < 0 {
			return stop("stopped", "write_conflict")
		}
		line := a.Entries[at].NewEntry
		if match := entryLine.FindStringSubmatch(line); match == nil || match[1] != path.Base(cmp.Or(c.Path, c.ObjectRef)) {
			return stop("repair_required", "entry_invalid")
		}
		if c.Domain == "code" {
			s.code.entries[c.Path], s.base.Files[c.Path] = line, s.files[c.Path]
		} else {
			s.tables.entries[strings.TrimPrefix(c.ObjectRef, tablePrefix)], s.base.Tables[c.ObjectRef] = line, s.evidenced[c.ObjectRef]
		}
	}
	if s.has(databaseFile) {
		if err := s.saveWith(s.base, databaseFile, s.tables.String()); err != nil {
			return nil, err
		}
	}
	if err := s.saveWith(s.base, codeFile, s.code.String()); err != nil {
		return nil, err
	}
	after, err := s.assess()
	if err != nil {
		return nil, err
	}
	return object{
		"version": 1, "status": "applied", "aligned": after.verdict == aligned, "findings": []finding{},
		"attempted": len(a.Entries), "applied": len(a.Entries), "remaining": after.nextBatch().total,
	}, nil
}
