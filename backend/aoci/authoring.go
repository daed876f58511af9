package aoci

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// MostEntriesInAnUpdate is the most that one call of aoci_update_entry takes.
const MostEntriesInAnUpdate = 200

// AuthoringRules are aoci's own words on how an entry is written.
type AuthoringRules struct {
	Instructions []string `json:"instructions"`
	// Meta is the repository's tag dictionary.
	Meta string `json:"authoring_meta"`
	// Limits are the lengths that the instructions refer to.
	Limits FieldLimits `json:"limits"`
	// Locale is the language of the index.
	Locale string `json:"locale"`
}

// FieldLimits say how long the R and S fields of an entry may be.
type FieldLimits struct {
	R []FieldLimit `json:"r"`
	S []FieldLimit `json:"s"`
}

// FieldLimit holds for entries of a range of importance. aoci counts three bytes as a token.
type FieldLimit struct {
	LeastImportance int `json:"min_c"`
	MostImportance  int `json:"max_c"`
	Tokens          int `json:"max_tokens"`
}

// Batch is the answer of aoci_maintain.
type Batch struct {
	// Rules come only with candidates.
	Rules AuthoringRules
	// TablesID names the batch of tables, which aoci takes whole or not at all.
	TablesID string
	Tables   []TableCandidate
}

// TableCandidate is a table that wants an entry.
type TableCandidate struct {
	Ref string `json:"object_ref"`
	ID  string `json:"candidate_id"`
	// Evidence is the hash of the table's definition.
	Evidence string `json:"evidence_sha256"`
}

// ParseBatch reads the text that aoci_maintain returned.
func ParseBatch(text string) (Batch, error) {
	var answer struct {
		AuthoringRules
		Candidates []TableCandidate `json:"candidates"`
		TablePlan  struct {
			ID string `json:"batch_id"`
		} `json:"database_plan"`
		Governance struct {
			Budget FieldLimits `json:"budget"`
		} `json:"governance"`
	}
	if json.Unmarshal([]byte(text), &answer) != nil {
		return Batch{}, notUnderstood(MaintainTool, "%.400s", text)
	}
	answer.Limits = answer.Governance.Budget
	isFile := func(candidate TableCandidate) bool { return !strings.HasPrefix(candidate.Ref, "database://") }
	tables := slices.DeleteFunc(answer.Candidates, isFile)
	return Batch{Rules: answer.AuthoringRules, TablesID: answer.TablePlan.ID, Tables: tables}, nil
}

// EntryUpdate is the arguments of aoci_update_entry.
type EntryUpdate struct {
	TablesID string     `json:"batch_id,omitempty"`
	Entries  []NewEntry `json:"entries"`
}

// AsNew returns the same update in a form that aoci has not seen. aoci remembers each update, and
// takes one that comes again after the index has moved on for a conflict: an edit that is undone
// and made again is enough. The difference is white space after an entry, which aoci drops.
func (u EntryUpdate) AsNew() EntryUpdate {
	blanks := strings.NewReplacer("0", " ", "1", "\t").Replace(fmt.Sprintf("%b", rand.Uint32()))
	u.Entries = slices.Clone(u.Entries)
	u.Entries[0].Text += blanks
	return u
}

// NewEntry is an entry for a file, bound to its bytes, or for a table, bound to its batch.
type NewEntry struct {
	Text        string `json:"new_entry"`
	Path        string `json:"path,omitempty"`
	SHA256      string `json:"source_sha256,omitempty"`
	Table       string `json:"object_ref,omitempty"`
	CandidateID string `json:"candidate_id,omitempty"`
}

// UpdateOutcome is the answer of aoci_update_entry. An update is applied whole or not at all.
type UpdateOutcome struct {
	Applied bool
	// Refused gives aoci's reasons by the position of the entry in the update, counted from 0.
	Refused map[int]string
	// Problem says why an update failed that is no single entry's fault.
	Problem error
	// Conflict is true when the problem is another writer, or a file that changed.
	Conflict bool
}

// ParseOutcome reads the text that aoci_update_entry returned for an update of so many entries.
func ParseOutcome(text string, entries int) UpdateOutcome {
	var answer struct {
		Status   string            `json:"status"`
		Findings []json.RawMessage `json:"findings"`
	}
	_ = json.Unmarshal([]byte(text), &answer) // Some refusals are prose.
	if answer.Status == "applied" {
		return UpdateOutcome{Applied: true}
	}
	outcome := UpdateOutcome{Refused: map[int]string{}, Conflict: strings.Contains(text, "write_conflict")}
	var general []string
	for _, raw := range answer.Findings {
		var finding struct {
			Position int    `json:"candidate_index"`
			Cause    string `json:"cause"`
		}
		if json.Unmarshal(raw, &finding) != nil {
			_ = json.Unmarshal(raw, &finding.Cause) // A finding may be a bare sentence.
		}
		if finding.Position < 1 || finding.Position > entries {
			general = append(general, finding.Cause)
			continue
		}
		earlier := outcome.Refused[finding.Position-1]
		outcome.Refused[finding.Position-1] = strings.TrimSpace(earlier + " " + finding.Cause)
	}
	if len(general) == 0 {
		general = []string{fmt.Sprintf("%.400s", text)}
	}
	if len(outcome.Refused) == 0 {
		outcome.Problem = refusedFault(UpdateTool, errors.New(strings.Join(general, " ")))
	}
	return outcome
}
