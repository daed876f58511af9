package author

import (
	"slices"

	"aocitray/backend/store"
)

// An entry that aoci refuses goes back to the model this many times.
const mostMends = 2

// standing divides subjects by what their drafts say.
type standing struct {
	// unwritten need the model, and drafted need only be submitted.
	unwritten, drafted []*subject
	// twins have the name and the bytes of an unwritten subject, and will share its entry.
	twins []*subject
	// givenUp have had all their tries with this aoci and this model.
	givenUp []store.Obstacle
}

// standingOf looks each subject up in the memory. model is the one that would write, or "" if unknown.
func (w *work) standingOf(subjects []*subject, model string) standing {
	var st standing
	asked := map[[2]string]bool{}
	for _, s := range subjects {
		last, exists := w.memory.Find(s.path, s.draftKey())
		if last.Path != s.path && s.draft.Entry != "" {
			// An entry from another folder is chosen once, whatever this job writes for a twin.
			last = s.draft
		}
		s.draft, s.refused = last, nil
		nameAndBytes := [2]string{s.name(), s.draftKey()}
		switch {
		case !exists && asked[nameAndBytes] && w.takesTwins():
			st.twins = append(st.twins, s)
		case !exists, w.needsCarrying(s, last):
			asked[nameAndBytes] = true
			st.unwritten = append(st.unwritten, s)
		case last.Reason == "" || last.RefusedBy != w.program.Version:
			// Another release of aoci may take what this one refused.
			st.drafted = append(st.drafted, s)
		case last.Refusals > mostMends && (model == "" || model == last.Model):
			st.givenUp = append(st.givenUp, refusedForGood(s.path, last))
		default:
			s.mend(last)
			st.unwritten = append(st.unwritten, s)
		}
	}
	return st
}

// price gives the cost of the work, and the subjects that would be sent. A limit above zero makes
// it a trial, which drafts that many files and changes nothing.
func (w *work) price(model string, limit int) (Cost, []*subject) {
	files, tables := w.standingOf(w.files, model), w.standingOf(w.tables, model)
	cost := Cost{Reused: len(files.drafted) + len(files.twins) + len(tables.drafted), Removed: len(w.gone)}
	if limit > 0 {
		cost = Cost{}
		files.unwritten, tables.unwritten = sample(files.unwritten, limit), nil
	}
	openingBytes := len(opening(w.rules))
	cost.add(files.unwritten, w.project, openingBytes)
	cost.add(tables.unwritten, w.project, openingBytes+tableRulesBytes)
	return cost, slices.Concat(files.unwritten, tables.unwritten)
}

// sample picks subjects from all over the project, so that a trial shows more than one folder.
func sample(subjects []*subject, count int) []*subject {
	if len(subjects) <= count {
		return subjects
	}
	picked := make([]*subject, count)
	for i := range picked {
		picked[i] = subjects[(2*i+1)*len(subjects)/(2*count)]
	}
	return picked
}

// obstacles lists all that will be left when the rest of the work is done.
func (w *work) obstacles(model string) []store.Obstacle {
	givenUp := w.standingOf(w.subjects(), model).givenUp
	return append(append([]store.Obstacle{}, w.unwritable...), givenUp...)
}

// WaitingEntry is an entry that the model has written and that is not in the index yet.
type WaitingEntry struct {
	Path  string `json:"path"`
	Entry string `json:"entry"`
}

// Enough for a person to judge a trial by.
const draftsShown = 50

func (w *work) waitingDrafts(subjects []*subject) []WaitingEntry {
	waiting := []WaitingEntry{}
	for _, s := range w.standingOf(subjects, "").drafted {
		if s.draft.Reason == "" && len(waiting) < draftsShown {
			waiting = append(waiting, WaitingEntry{Path: s.path, Entry: s.draft.Entry})
		}
	}
	return waiting
}
