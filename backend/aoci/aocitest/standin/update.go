package main

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// updateLimit is the most entries that one call may carry.
const updateLimit = 200

// submission is one entry of an update. A file is named by Path, and a table by ObjectRef.
type submission struct {
	Path         string `json:"path"`
	ObjectRef    string `json:"object_ref"`
	SourceSHA256 string `json:"source_sha256"`
	CandidateID  string `json:"candidate_id"`
	NewEntry     string `json:"new_entry"`
}

func (e submission) subject() string { return cmp.Or(e.Path, e.ObjectRef) }

func (e submission) domain() string {
	if e.Path != "" {
		return "code"
	}
	return "database"
}

func (e submission) ref() string {
	if e.Path != "" {
		return codePrefix + e.Path
	}
	return e.ObjectRef
}

// line is the entry as it is stored. One that begins with its file's whole path keeps only the name.
func (e submission) line() string {
	line := strings.TrimSpace(e.NewEntry)
	if rest, ok := strings.CutPrefix(line, e.Path+"["); ok && e.Path != "" {
		return path.Base(e.Path) + "[" + rest
	}
	return line
}

// stop ends an update for a reason that no rewritten entry would cure.
type stop struct{ code, reason string }

func (s stop) Error() string { return "[" + s.code + "] " + s.reason }

func conflict(reason string) error { return stop{"write_conflict", reason} }

// update stores all of a call's entries, or none. They are either a batch from maintain with its
// ids, or any files, each with the hash of the bytes that its entry describes.
func update(s *state, a arguments) (any, error) {
	if a.NewEntry != "" {
		a.Entries = append(a.Entries, a.submission)
	}
	if len(a.Entries)+len(a.Removals) == 0 {
		return nil, errors.New("[bad_args] there are no entries")
	}
	answer := object{"version": 1, "aligned": false, "attempted": len(a.Entries), "applied": 0}
	flaws, wrote, err := s.take(a)
	if stopped, ok := errors.AsType[stop](err); ok {
		answer["status"] = "stopped"
		answer["findings"] = []flaw{{RuleCode: stopped.code, Cause: err.Error(), Message: err.Error()}}
		return answer, nil
	}
	if err != nil {
		return nil, err
	}
	if len(flaws) > 0 {
		var retry []string
		for _, f := range flaws {
			retry = append(retry, f.ObjectRef)
		}
		maps.Copy(answer, object{"status": "repair_required", "findings": flaws, "retry_scope": retry})
		return answer, nil
	}

	s.compare()
	// After a write the findings are plain strings, which say what is left to do.
	left := []string{}
	for _, kind := range []string{"stale", "missing", "orphan"} {
		for _, name := range head(s.drift[kind], sampleLimit) {
			left = append(left, kind+": "+name)
		}
	}
	remaining := len(s.wantedFiles()) + len(s.wantedTables()) + len(s.orphans())
	maps.Copy(answer, object{"status": "applied", "aligned": s.verdict == aligned, "findings": left, "remaining": remaining})
	if wrote {
		answer["applied"] = len(a.Entries)
	}
	return answer, nil
}

// take checks an update and writes it. wrote is false if the index already held these entries.
func (s *state) take(a arguments) (flaws []flaw, wrote bool, err error) {
	if len(a.Entries) > updateLimit {
		return nil, false, stop{"bad_args", "cognition_candidate_batch_too_large"}
	}
	if s.base.Files == nil {
		return nil, false, conflict("There is no baseline.")
	}
	key := digest(a.Entries, a.Removals)
	// An update that was begun before is past this check: it has changed the index that its ids follow from.
	if _, begun := s.receipt(key); !begun {
		if err := s.checkBatches(a); err != nil {
			return nil, false, err
		}
	}
	if flaws = judgeAll(a.Entries); len(flaws) > 0 {
		return flaws, false, nil
	}
	for _, e := range a.Entries {
		if err := s.put(e); err != nil {
			return nil, false, err
		}
	}
	for _, removal := range a.Removals {
		if s.drop(removal.Path) != nil {
			return nil, false, stop{"bad_args", "remove_target_not_proven_orphan"}
		}
	}
	wrote, err = s.commit(key)
	return nil, wrote, err
}

// plainTable matches the only tables that aoci takes.
var plainTable = regexp.MustCompile(`^database:/(/[A-Za-z_][\w$-]*){3}$`)

// checkBatches makes sure that entries with ids are a whole batch, for the index as it is now.
func (s *state) checkBatches(a arguments) error {
	ids := map[string][]string{}
	for _, e := range a.Entries {
		if e.domain() == "database" && (e.CandidateID == "" || !plainTable.MatchString(e.ObjectRef)) {
			return stop{"bad_args", "candidate_batch_fields_invalid"}
		}
		if e.CandidateID != "" {
			ids[e.domain()] = append(ids[e.domain()], e.CandidateID)
		}
	}
	for domain, given := range map[string]string{"code": a.CodeBatchID, "database": a.BatchID} {
		byBatch := given != "" || len(ids[domain]) > 0
		if byBatch && given != s.batchID(ids[domain]) {
			return conflict(domain + "_candidate_batch_incomplete")
		}
	}
	return nil
}

func judgeAll(entries []submission) (flaws []flaw) {
	for i, e := range entries {
		f := judge(e)
		if f == nil {
			continue
		}
		f.CandidateIndex, f.Domain = i+1, e.domain()
		f.Path, f.Identity, f.ObjectRef = e.subject(), e.ref(), e.ref()
		f.Message, f.Repair = f.Cause, "Write this entry again, and send the whole batch."
		flaws = append(flaws, *f)
	}
	return flaws
}

// put takes an entry into the state, unless its subject has changed since it was written.
func (s *state) put(e submission) error {
	changed := conflict("This has changed since its entry was written: " + e.ref())
	if e.domain() == "database" {
		if e.CandidateID != digest(e.ObjectRef, s.evidenced[e.ObjectRef]) {
			return changed
		}
		s.tables[e.ObjectRef] = e.line()
		s.base.bind(e.ObjectRef, s.evidenced[e.ObjectRef])
		return nil
	}
	now := s.fingerprint(e.Path, "")
	if now.SHA256 == "" || now.SHA256 != e.SourceSHA256 {
		return changed
	}
	s.code.entries[e.Path] = e.line()
	s.base.Files[e.Path] = now
	return nil
}

// drop takes the entry of a file or a table that is gone out of the state.
func (s *state) drop(ref string) error {
	if !slices.Contains(s.orphans(), ref) {
		return refuse(3, "config", "[bad_args] %s is not the entry of something deleted", ref)
	}
	if name, isCode := strings.CutPrefix(ref, codePrefix); isCode {
		for other, entry := range s.code.entries {
			if other != name && entry == s.code.entries[name] && !since(mended) {
				return refuse(3, "config", "[write_conflict] Could not construct the index without the Entry")
			}
		}
		delete(s.code.entries, name)
		delete(s.base.Files, name)
		return nil
	}
	delete(s.tables, ref)
	s.base.unbind(ref)
	return nil
}

func removeEntry(s *state, a arguments) (any, error) {
	if err := s.drop(a.Path); err != nil {
		return nil, err
	}
	return "Removed " + a.Path, s.saveIndex(s.volumes())
}
