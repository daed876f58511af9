package brief

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"aocitray/backend/index"
	"aocitray/backend/notes"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lists"
	"aocitray/backend/store"
)

const (
	conversationsShelf = "conversations"
	// The most bytes that a notice spends on the names of files, and on notes.
	noticeNamesShare = 3000
	noticeNotesShare = 1000
	// A file's time comes from a clock that runs up to one tick behind that of programs.
	clockLag = 16 * time.Millisecond
)

// Turn is what the bridge knows when a conversation begins or ends a turn.
type Turn struct {
	// Conversation is its id in DSH.
	Conversation string `json:"conversation"`
	// Working holds the times at which its own tools could write. What changed then is its own doing.
	Working []Span `json:"working"`
	// Ending settles the conversation's own work, and tells nothing.
	Ending bool `json:"ending"`
}

// Span is a stretch of time, in milliseconds since 1970.
type Span struct {
	From  int64 `json:"from"`
	Until int64 `json:"until"`
}

func (t Turn) wasWorking(at time.Time) bool {
	return slices.ContainsFunc(t.Working, func(span Span) bool {
		return span.From-clockLag.Milliseconds() <= at.UnixMilli() && at.UnixMilli() <= span.Until
	})
}

// conversation is what is kept from one turn to the next.
type conversation struct {
	sight
	// Index is the index's hash when the conversation began, or was last told.
	Index string `json:"index"`
	// Untold holds the files that others changed, each with the content that it had before.
	// That is "" for a new file.
	Untold map[string]string `json:"untold"`
}

// Turn returns the notice for a conversation under which others have changed more files than the
// person allows, and otherwise "". Smaller changes add up, and each is told once.
func (s Service) Turn(ctx context.Context, p store.Project, turn Turn) (string, error) {
	settings, err := s.Store.Settings.Read()
	if err != nil {
		return "", err
	}
	shelf, name := s.shelfOf(p.Root, conversationsShelf), digest.Short(turn.Conversation)
	c, isKnown := load[conversation](shelf.path(name))
	if !isKnown {
		return "", s.begin(ctx, p.Root, shelf, name)
	}
	now, err := look(ctx, p.Root, c.sight)
	if err != nil {
		return "", err
	}
	c.advance(p.Root, now, turn)
	if turn.Ending || len(c.Untold) <= settings.DSH.TellChangesOver {
		return "", shelf.save(name, c)
	}
	notice := c.notice(ctx, s.Notes.Of(p))
	return notice, shelf.save(name, s.informed(p.Root, now))
}

func (s Service) begin(ctx context.Context, root string, shelf shelf, name string) error {
	// What another conversation saw spares reading most files.
	var other conversation
	if others := shelf.newestFirst(); len(others) > 0 {
		other, _ = load[conversation](others[0])
	}
	now, err := look(ctx, root, other.sight)
	if err != nil {
		return err
	}
	return shelf.save(name, s.informed(root, now))
}

// informed is a conversation that has nothing to be told.
func (s Service) informed(root string, now sight) conversation {
	c := conversation{sight: now, Untold: map[string]string{}}
	// The files are still worth watching while the index cannot be read.
	if m, err := currentMark(root); err == nil {
		c.Index = s.handOut(root, m)
	}
	return c
}

// advance sorts what changed since the last turn into the conversation's own work and that of others.
func (c *conversation) advance(root string, now sight, turn Turn) {
	for _, name := range now.differences(c.sight) {
		before, isUntold := c.Untold[name]
		switch {
		case now.Files[name].Content == "" && index.At(root).Has(name):
			delete(c.Untold, name) // It has become ignored or private, and may no longer be named.
		case isUntold && before == now.Files[name].Content:
			delete(c.Untold, name) // It is again as the conversation knows it.
		case !isUntold && !turn.wasWorking(changedAt(root, name, c.At)):
			c.Untold[name] = c.Files[name].Content
		}
	}
	c.sight = now
}

func (c *conversation) notice(ctx context.Context, book notes.Book) string {
	names := slices.Sorted(maps.Keys(c.Untold))
	lines := textsOf(names, func(name string) string { return fmt.Sprintf("%s %q", c.kindOfChange(name), name) })
	text := page{limit: MaxBytes}
	text.say(fmt.Sprintf("AOCI: files changed outside this conversation, %d in all. Read any of them again before you rely on it.", len(names)))
	if c.Index != "" {
		text.say(fmt.Sprintf("aoci_changes with since %q gives the entries written meanwhile, so you need not read the index again.", c.Index))
	}
	if shown := text.list("Files", noticeNamesShare, lines); len(shown) < len(lines) {
		text.say(fmt.Sprintf("and %d more", len(lines)-len(shown)))
	}
	text.list("Notes on them that are stale now. "+notes.Caution, noticeNotesShare, staleNotes(ctx, book, names))
	return strings.TrimSpace(text.text.String())
}

func (c *conversation) kindOfChange(name string) string {
	switch {
	case c.Untold[name] == "":
		return "added"
	case c.Files[name].Content == "":
		return "removed"
	}
	return "changed"
}

func staleNotes(ctx context.Context, book notes.Book, files []string) (lines []string) {
	// The files are worth telling of even if the notes cannot be read.
	byFile, _ := book.OfFiles(ctx, files)
	for _, ofFile := range byFile {
		for _, note := range ofFile {
			if note.Status == notes.Stale {
				lines = append(lines, note.Line())
			}
		}
	}
	return lists.SortedSet(lines)
}
