package notes

import (
	"cmp"
	"context"
	"slices"
)

// Briefing is what a new conversation should know of the notes.
type Briefing struct {
	// State is the state page, if the project has one.
	State *Note
	// Verified has first those that were confirmed most often, and that most others rest on.
	Verified []Note
	// More counts the other notes, apart from drafts, refuted ones and earlier states.
	More int
}

// Brief returns the state page and at most limit verified notes. It is empty while notes are off.
func (b Book) Brief(ctx context.Context, limit int) (Briefing, error) {
	var briefing Briefing
	if !b.project.NotesOn() {
		return briefing, nil
	}
	err := b.use(func(c *collection) error {
		if err := c.files.look(ctx, c.claims.published); err != nil {
			return err
		}
		if page := c.claims.statePage; page != nil {
			briefing.State = new(c.describe(page))
		}
		current := slices.DeleteFunc(slices.Clone(c.claims.published), func(note *claim) bool {
			return note.content().Kind == State || note.isDraft() || note.isRefuted()
		})
		slices.SortStableFunc(current, func(a, b *claim) int { return cmp.Compare(b.standing(), a.standing()) })
		for _, note := range current {
			// A status reads the note's files, which is spared where it cannot be Verified.
			mayBeShown := len(briefing.Verified) < limit && len(note.confirmations()) > 0
			if mayBeShown && note.status(c.files) == Verified {
				briefing.Verified = append(briefing.Verified, c.describe(note))
			}
		}
		briefing.More = len(current) - len(briefing.Verified)
		return nil
	})
	return briefing, err
}

// standing ranks the verified notes.
func (c *claim) standing() int { return len(c.confirmations()) + c.dependants }

// OfFiles returns the notes about each of the files, by status and then the newest first. It
// leaves out earlier states, and is empty while notes are off.
func (b Book) OfFiles(ctx context.Context, files []string) (map[string][]Note, error) {
	byFile := map[string][]Note{}
	if !b.project.NotesOn() {
		return byFile, nil
	}
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[file] = true
	}
	err := b.use(func(c *collection) error {
		if err := c.files.look(ctx, c.claims.published); err != nil {
			return err
		}
		for _, note := range c.claims.published {
			if note.content().Kind == State && note != c.claims.statePage {
				continue
			}
			for _, file := range c.pathsOf(note) {
				if wanted[file] {
					byFile[file] = append(byFile[file], c.describe(note))
				}
			}
		}
		return nil
	})
	for _, notes := range byFile {
		slices.SortStableFunc(notes, func(a, b Note) int { return byStatus(a.Status, b.Status) })
	}
	return byFile, err
}
