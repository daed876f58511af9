// Package state says what each verdict on a project means.
//
// A check ends in one State. The table in this file gives every state its rank, its look,
// whether it needs a person, and when it turns the tray icon into an alarm. Nothing else
// decides those: the engine puts the answers into the snapshot, and the tray, the window and
// the commands show them.
//
// A new state needs a constant and a row here, the verdict in project/check that returns it, and
// the texts "state.<name>" and "summary.<name>". "go run ./build generate" takes it to the window.
package state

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
	NotOnBranch State = "not_on_branch"
	Aligned     State = "aligned"
)

// Look is how a state is drawn: a colour in the window, and a picture in the tray.
type Look string

// The looks.
const (
	LookBad    Look = "bad"
	LookReview Look = "review"
	LookDrift  Look = "drift"
	LookAccent Look = "accent"
	LookIdle   Look = "idle"
	LookGood   Look = "good"
)

// alarmRule says whether a state changes the tray icon.
type alarmRule int

const (
	alarmNever alarmRule = iota
	alarmAlways
	// alarmWhenAsked is for what ordinary work causes all day. Only a check that was scheduled
	// or asked for raises the alarm, which then stays until the trouble ends.
	alarmWhenAsked
	// alarmUnchanged is for a state that says nothing about the trouble before it.
	alarmUnchanged
)

// meaning is a row of the table. Each field is explained at the method that returns it.
type meaning struct {
	rank       int
	look       Look
	alarm      alarmRule
	attention  bool
	conclusive bool
	intact     bool
}

var table = map[State]meaning{
	Unreachable: {rank: 0, look: LookBad, alarm: alarmAlways, attention: true},
	Broken:      {rank: 1, look: LookBad, alarm: alarmAlways, attention: true, conclusive: true},
	Busy:        {rank: 2, look: LookAccent, alarm: alarmUnchanged},
	NeedsReview: {rank: 3, look: LookReview, alarm: alarmWhenAsked, attention: true, conclusive: true, intact: true},
	NeedsIndex:  {rank: 4, look: LookAccent, alarm: alarmNever, conclusive: true, intact: true},
	Drifted:     {rank: 5, look: LookDrift, alarm: alarmWhenAsked, attention: true, conclusive: true, intact: true},
	Unchecked:   {rank: 6, look: LookIdle, alarm: alarmNever},
	NotOnBranch: {rank: 7, look: LookIdle, alarm: alarmNever, conclusive: true},
	Aligned:     {rank: 8, look: LookGood, alarm: alarmNever, conclusive: true, intact: true},
}

// known turns a state that is not in the table, such as a newer release's, into Unchecked.
func (s State) known() State {
	if _, listed := table[s]; listed {
		return s
	}
	return Unchecked
}

// UnmarshalText reads a stored state. No screen ever meets one that it has no words for.
func (s *State) UnmarshalText(text []byte) error {
	*s = State(text).known()
	return nil
}

// Rank is 0 for the worst state.
func (s State) Rank() int { return table[s.known()].rank }

// Outranks reports whether s wins when both states hold.
func (s State) Outranks(other State) bool { return s.Rank() < other.Rank() }

// Look says how the state is drawn.
func (s State) Look() Look { return table[s.known()].look }

// Looks gives every state's look. The window's code is generated from it, to draw past verdicts.
func Looks() map[State]Look {
	looks := map[State]Look{}
	for s, row := range table {
		looks[s] = row.look
	}
	return looks
}

// NeedsAttention reports whether the state calls for a person. An unbuilt index does not.
func (s State) NeedsAttention() bool { return table[s.known()].attention }

// Conclusive reports whether the check could tell how the index stands.
func (s State) Conclusive() bool { return table[s.known()].conclusive }

// Intact reports whether the index was seen to be neither damaged nor half written.
func (s State) Intact() bool { return table[s.known()].intact }

// Alarm reports whether the alarm is on after a check that found this state.
// asked is true for a check that was scheduled or that a person started.
func (s State) Alarm(asked, wasOn bool) bool {
	switch table[s.known()].alarm {
	case alarmAlways:
		return true
	case alarmWhenAsked:
		return asked || wasOn
	case alarmUnchanged:
		return wasOn
	case alarmNever:
	}
	return false
}
