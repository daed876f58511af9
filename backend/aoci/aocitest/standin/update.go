package main

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"aocitray/backend/aoci/aocitest/knobs"
)

const (
	// updateLimit is the most entries that one call may carry.
	updateLimit = 200
	pendingDir  = ".aoci/transactions/"
	historyDir  = pendingDir + "history/"
)

// submission is one entry of an update. A file is named by Path, and a table by ObjectRef.
type submission struct {
	Path         string `json:"path"`
	ObjectRef    string `json:"object_ref"`
	SourceSHA256 string `json:"source_sha256"`
	CandidateID  string `json:"candidate_id"`
	NewEntry     string `json:"new_entry"`
}

func (e submission) ref() string { return cmp.Or(e.ObjectRef, codePrefix+e.Path) }

// line is the entry as it is stored.
func (e submission) line() string { return strings.TrimSpace(e.NewEntry) }

// entryShape captures an entry's fields F and R.
var entryShape = regexp.MustCompile(`^.+\[[A-Z]{2}[1-9][LMST]\]: F:(.+) \| R:(.+) \| A:.+ \| S:.+$`)

// flaw says why an entry is refused, or is "".
func (e submission) flaw() string {
	fields, name := entryShape.FindStringSubmatch(e.line()), entryName(e.line())
	switch {
	case fields == nil || strings.Contains(name, "[") && !since(mended):
		return "This is not one line with a name, a tag and four fields."
	case name != path.Base(cmp.Or(e.Path, e.ObjectRef)):
		return "The line begins with another name."
	case utf8.RuneCountInString(fields[1]) > 160:
		return "F has more than 160 characters."
	}
	return ""
}

func conflict(reason string) { refuse(3, "write_conflict", reason) }

// update stores all of a call's entries, or none. They are either a batch from maintain with its
// ids, or any files, each with the hash of the bytes that its entry describes.
func update(s *state, a arguments) any {
	if a.NewEntry != "" {
		a.Entries = append(a.Entries, a.submission)
	}
	var flaws []object
	for i, e := range a.Entries {
		if e.flaw() != "" {
			flaws = append(flaws, object{"candidate_index": i + 1, "cause": e.flaw()})
		}
	}
	if flaws != nil {
		return object{"status": "repair_required", "findings": flaws}
	}
	answer, stopped := try(func() any { return s.take(a) })
	if stopped != nil {
		return object{"status": "stopped", "findings": []object{{"cause": "[" + stopped.Code + "] " + stopped.Message}}}
	}
	return answer
}

// take writes sound entries. It refuses for a reason that no rewritten entry would cure.
func (s *state) take(a arguments) any {
	if len(a.Entries) > updateLimit || s.base.Files == nil {
		refuse(3, "bad_args", "the batch is too large, or there is no baseline")
	}
	receipt := "entries-" + digest(a.Entries, a.Removals) + ".json"
	// An update that was begun before is past this check: it has changed the index that its ids follow from.
	if !has(pendingDir+receipt) && !has(historyDir+receipt) {
		checkBatches(a)
	}
	for _, e := range a.Entries {
		s.put(e)
	}
	for _, removal := range a.Removals {
		s.drop(removal.Path)
	}
	applied := 0
	if s.commit(receipt) {
		applied = len(a.Entries)
	}
	s.compare()
	remaining := len(s.wantedFiles()) + len(s.wantedTables()) + len(s.orphans())
	return object{"status": "applied", "applied": applied, "remaining": remaining, "aligned": s.verdict == aligned}
}

// plainTable matches the only tables that aoci takes.
var plainTable = regexp.MustCompile(`^database:/(/[A-Za-z_][\w$-]*){3}$`)

// checkBatches makes sure that tables, and files with ids, are a whole batch for the index as it is now.
func checkBatches(a arguments) {
	var fileIDs, tableIDs []string
	for _, e := range a.Entries {
		switch {
		case plainTable.MatchString(e.ObjectRef):
			tableIDs = append(tableIDs, e.CandidateID)
		case e.ObjectRef != "":
			refuse(3, "bad_args", "candidate_batch_fields_invalid")
		case e.CandidateID != "":
			fileIDs = append(fileIDs, e.CandidateID)
		}
	}
	if fileIDs != nil && a.CodeBatchID != batchID(fileIDs) || tableIDs != nil && a.TableBatchID != batchID(tableIDs) {
		conflict("candidate_batch_incomplete")
	}
}

// put takes an entry into the state, unless its subject has changed since it was written.
func (s *state) put(e submission) {
	ref, file := e.ref(), fingerprintOf(e.Path)
	switch {
	case e.ObjectRef != "" && e.CandidateID == digest(ref, s.evidence[ref]):
		s.unbind(ref)
		s.base.Tables.Entries = append(s.base.Tables.Entries, tableHash{ref, s.evidence[ref]})
	case file.SHA256 != "" && file.SHA256 == e.SourceSHA256:
		s.base.Files[e.Path] = file
	default:
		conflict("This has changed since its entry was written: " + ref)
	}
	s.entries[ref] = e.line()
}

func (s *state) unbind(table string) {
	s.base.Tables.Entries = slices.DeleteFunc(s.base.Tables.Entries, func(bound tableHash) bool { return bound.Ref == table })
}

// drop takes the entry of a file or a table that is gone out of the state.
func (s *state) drop(ref string) {
	if !slices.Contains(s.orphans(), ref) {
		refuse(3, "bad_args", ref+" is not the entry of something deleted")
	}
	for other, line := range s.entries {
		if other != ref && line == s.entries[ref] && !since(mended) {
			conflict("Could not construct the index without the Entry")
		}
	}
	delete(s.entries, ref)
	delete(s.base.Files, strings.TrimPrefix(ref, codePrefix))
	s.unbind(ref)
}

func removeEntry(s *state, a arguments) any {
	s.drop(a.Path)
	s.writeVolumes(s.formatVolumes())
	save(baselineFile, s.base)
	return "Removed " + a.Path
}

// commit writes the state's entries, and reports whether a volume changed. Its steps are lock,
// receipt, volumes, baseline, and the receipt moved to the history. A kill between them leaves the
// receipt, which blocks the repository until the very same update is sent again.
func (s *state) commit(receipt string) (changed bool) {
	texts := s.formatVolumes()
	outcome := digest(texts)
	earlier := cmp.Or(read(pendingDir+receipt), read(historyDir+receipt))
	if earlier != "" && earlier != outcome {
		conflict("This update was sent before, and the index has moved on since.")
	}
	write(knobs.LockFile, "")
	defer os.Remove(inRepo(knobs.LockFile))

	changed = texts[codeFile] != read(codeFile) || texts[databaseFile] != read(databaseFile)
	if !changed && earlier == "" {
		save(baselineFile, s.base)
		return false
	}
	write(pendingDir+receipt, outcome)
	s.writeVolumes(texts)
	reach(knobs.MidWrite)
	save(baselineFile, s.base)
	write(historyDir+receipt, outcome)
	must(os.Remove(inRepo(pendingDir + receipt)))
	return changed
}
