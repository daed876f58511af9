package author

import "aocitray/backend/store"

// An entry that aoci refuses goes back to the model this many times.
const mostMends = 2

// triaged is subjects, divided by what is still to be done for each.
type triaged struct {
	// unwritten need the model, and drafted need only be submitted.
	unwritten, drafted []*subject
	// twins have the name and the bytes of an unwritten subject, and will share its entry.
	twins []*subject
	// givenUp have had all their tries with this aoci and this model.
	givenUp []store.Obstacle
}

// triage looks each subject up in the memory, and gives it the draft that it has there.
// model is the one that would write, or "" if that is not known.
func (w *work) triage(subjects []*subject, model string) triaged {
	var result triaged
	asked := map[[2]string]bool{}
	for _, s := range subjects {
		last, exists := w.memory.Find(s.path, s.draftKey())
		if last.Path != s.path && s.draft.Entry != "" {
			// Once an entry from another folder is chosen, it stays, even if this job writes a newer one for a twin.
			last = s.draft
		}
		s.draft, s.refused = last, nil
		nameAndBytes := [2]string{s.name(), s.draftKey()}
		switch {
		case !exists && asked[nameAndBytes] && w.takesTwins():
			result.twins = append(result.twins, s)
		case !exists, w.needsCarrying(s, last):
			asked[nameAndBytes] = true
			result.unwritten = append(result.unwritten, s)
		case last.Reason == "" || last.RefusedBy != w.program.Version:
			// Another release of aoci may take what this one refused.
			result.drafted = append(result.drafted, s)
		case last.Refusals > mostMends && (model == "" || model == last.Model):
			result.givenUp = append(result.givenUp, refusedForGood(s.path, last))
		default:
			s.mend(last)
			result.unwritten = append(result.unwritten, s)
		}
	}
	return result
}

// obstacles lists all that will be left when the rest of the work is done.
func (w *work) obstacles(model string) []store.Obstacle {
	givenUp := w.triage(w.subjects(), model).givenUp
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
	for _, s := range w.triage(subjects, "").drafted {
		if s.draft.Reason == "" && len(waiting) < draftsShown {
			waiting = append(waiting, WaitingEntry{Path: s.path, Entry: s.draft.Entry})
		}
	}
	return waiting
}
