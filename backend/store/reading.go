package store

// Reading is how a project's conversations get to know it.
type Reading string

const (
	// ReadWhole is aoci's own way: each conversation reads the whole index first.
	ReadWhole Reading = "whole"
	// ReadBrief starts a conversation with the brief, and leaves the rest to search and single entries.
	ReadBrief Reading = "brief"
)

// ChosenReading is ReadWhole until the person has chosen otherwise.
func (p Project) ChosenReading() Reading {
	if p.Reading == ReadBrief {
		return ReadBrief
	}
	return ReadWhole
}
