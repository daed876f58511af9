package main

import "slices"

const batchLimit = 20

var instructions = []string{
	"Write one line for each candidate: its name, its tag in square brackets, and the fields F, R, A and S in that order.",
	"F says what it is for, in 160 characters at most. R names related objects, A what it offers, and S what cannot be guessed.",
	"cart.go[DB7S]: F:Adds up an order | R:code:shop/price.go | A:Total | S:Amounts are in cents",
}

// wantedFiles lists the files that wait for an entry, in path order.
func (s *state) wantedFiles() []string {
	names := slices.Concat(s.findings["code_missing"], s.findings["code_stale"], s.findings["code_unbaselined"])
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), s.cannotDescribe)
}

func (s *state) wantedTables() []string {
	return slices.Concat(s.findings["database_cognition_missing"], s.findings["database_cognition_stale"])
}

// orphans lists the references of the entries whose file or table is gone.
func (s *state) orphans() []string {
	refs := slices.Clone(s.findings["database_cognition_orphan"])
	for _, name := range s.findings["code_orphan"] {
		refs = append(refs, codePrefix+name)
	}
	return refs
}

// batchID follows from the index and the candidates, so a batch can be checked without being stored.
func batchID(candidateIDs []string) string {
	return digest(wholeIndex(), slices.Sorted(slices.Values(candidateIDs)))
}

// maintain answers with the next batch: files first, and then tables if there is room.
// It hands out no work while anything blocks the repository.
func maintain(s *state, _ arguments) any {
	answer := object{"result": verdictNames[s.verdict], "aligned": s.verdict == aligned, "orphan_remove_candidates": s.orphans()}
	if s.verdict != authoringRequired {
		return answer
	}
	files, tables := s.wantedFiles(), s.wantedTables()
	files = files[:min(len(files), batchLimit)]
	tables = tables[:min(len(tables), batchLimit-len(files))]

	var candidates []object
	var fileIDs, tableIDs []string
	for _, name := range files {
		ref, hash := codePrefix+name, s.files[name].SHA256
		fileIDs = append(fileIDs, digest(ref, hash))
		candidates = append(candidates, object{
			"domain": "code", "object_ref": ref, "candidate_id": digest(ref, hash),
			"path": name, "source_sha256": hash, "existing_entry": s.entries[ref],
		})
	}
	for _, ref := range tables {
		hash := s.evidence[ref]
		tableIDs = append(tableIDs, digest(ref, hash))
		candidates = append(candidates, object{"domain": "database", "object_ref": ref, "candidate_id": digest(ref, hash), "evidence_sha256": hash})
	}
	answer["candidates"] = candidates
	answer["code_plan"] = object{"batch_id": batchID(fileIDs)}
	answer["database_plan"] = object{"batch_id": batchID(tableIDs)}
	answer["instructions"] = instructions
	answer["authoring_meta"] = read(metaFile)
	return answer
}
