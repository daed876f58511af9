// Package state says what each verdict on a project means.
package state

import "slices"

// State is the verdict on a project.
type State string

// The states of a project.
const (
	Unreachable State = "unreachable"
	Broken      State = "broken"
	Busy        State = "busy"
	NeedsReview State = "needs_review"
	NeedsIndex  State = "needs_index"
	Drifted     State = "drifted"
	Unchecked   State = "unchecked"
	Aligned     State = "aligned"
)

var worstFirst = []State{Unreachable, Broken, Busy, NeedsReview, NeedsIndex, Drifted, Unchecked, Aligned}

// Rank is 0 for the worst state.
func (s State) Rank() int { return slices.Index(worstFirst, s) }

// Outranks reports whether s wins when both states hold.
func (s State) Outranks(other State) bool { return s.Rank() < other.Rank() }

// NeedsAttention reports whether the state calls for a person. An unbuilt index is no alarm.
func (s State) NeedsAttention() bool {
	return s == Unreachable || s == Broken || s == NeedsReview || s == Drifted
}
