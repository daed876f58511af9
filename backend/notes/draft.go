package notes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aocitray/backend/fault"
)

// maxDrafts is the most drafts that wait for the person. The oldest make way.
const maxDrafts = 100

// Recovery is a command that failed, and the one that then worked.
type Recovery struct {
	Failed string `json:"failed"`
	// Output is the end of what the failed command printed.
	Output string `json:"output"`
	Worked string `json:"worked"`
}

// KeepRecovery stores a recovery as a private draft, if the person has asked for that.
func (b Book) KeepRecovery(ctx context.Context, recovery Recovery) (Note, error) {
	if !b.project.NoteCommands {
		return Note{}, fault.New("note_commands_off")
	}
	if err := cmp.Or(needed("failed", recovery.Failed), needed("worked", recovery.Worked)); err != nil {
		return Note{}, err
	}
	// Masking comes first: a cut could part a secret from the name that gives it away.
	failed := withoutSecrets(recovery.Failed)
	worked := withoutSecrets(recovery.Worked)
	output := []rune(withoutSecrets(recovery.Output))
	const part = maxBody / 4
	output = output[max(len(output)-part, 0):]

	lang := b.library.store.Lang()
	content := Content{
		Kind:    Pitfall,
		Title:   shorten(oneLine(lang.T("note.recovery.failed", "command", failed)), maxTitle/2),
		Summary: shorten(oneLine(lang.T("note.recovery.worked", "command", worked)), maxSummary/2),
		Body:    fmt.Sprintf("$ %s\n%s\n\n$ %s", shorten(failed, part), string(output), shorten(worked, part)),
	}
	note, err := b.publish(ctx, content, record{Draft: true, By: b.author(ctx, Agent)})
	if err != nil {
		return Note{}, err
	}
	return note, b.use(dropOldDrafts)
}

func dropOldDrafts(c *collection) error {
	drafts := slices.DeleteFunc(slices.Clone(c.claims.published), func(note *claim) bool {
		return !note.isDraft() || note.dependants > 0 || note.isOn(c.team)
	})
	for _, old := range drafts[min(len(drafts), maxDrafts):] {
		if err := remove(old.records()...); err != nil {
			return err
		}
	}
	return nil
}
