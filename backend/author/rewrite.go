package author

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// A rewrite is a job for entries that a person chose, and not for those that a check wants. It
// leaves all other drift alone. Its drafts wait in the memory apart from the file's content until
// aoci has taken them, so a rewrite that fails leaves the old entry in force.
//
// An undo is a rewrite whose drafts are the entries that an earlier job replaced.

// The hint is sent with every file.
const longestHint = 1000

// isRewrite is true for an undo too.
func (o Options) isRewrite() bool { return len(o.Rewrite) > 0 || o.undoes != "" }

func (o Options) check() error {
	if utf8.RuneCountInString(o.Hint) > longestHint {
		return fault.New("rewrite_hint_too_long", "limit", longestHint)
	}
	return nil
}

// chosenFiles returns the files with an entry that lie at or under the paths.
func chosenFiles(root string, chosen []string, entries map[string]string, gone []string) ([]string, error) {
	var files []string
	for _, typed := range chosen {
		if state.IsTable(typed) {
			return nil, fault.New("rewrite_table", "path", typed)
		}
		wanted := index.At(root).Name(typed)
		// The window names thousands of single files, and none of them needs a search.
		candidates := []string{wanted}
		if entries[wanted] == "" {
			candidates = slices.Collect(maps.Keys(entries))
		}
		found := slices.DeleteFunc(candidates, func(file string) bool {
			return !index.IsUnder(file, wanted) || state.IsTable(file) || slices.Contains(gone, file)
		})
		// An empty path must not stand for the whole project.
		if len(found) == 0 || typed == "" {
			return nil, fault.New("rewrite_no_entry", "path", typed)
		}
		files = append(files, found...)
	}
	return sortedSet(files), nil
}

// askAfresh has each file read whole, with the entry that the person did not like and their hint.
func (w *work) askAfresh(hint string) {
	for _, s := range w.files {
		s.oldEntry = ""
		s.wish = fmt.Sprintf("The owner wants a better entry than this one. Write it afresh from the text: %s\n", quote(s.indexed))
		if hint = strings.TrimSpace(hint); hint != "" {
			s.wish += fmt.Sprintf("The owner's hint: %s\n", quote(hint))
		}
		// A rewrite that was stopped finds its drafts again. After one that was finished or undone,
		// the entry in force has another date, and the model is asked anew.
		inForce, _ := w.memory.Find(s.path, s.content)
		s.apart = memory.Apart(s.content, fmt.Sprint(inForce.At.UnixNano(), s.wish))
	}
}

// Undo puts back the entries that a job replaced, where neither the file nor its entry has changed
// since. It asks no model.
func (r *Runner) Undo(ctx context.Context, p store.Project, runID string) (Result, error) {
	return r.Run(ctx, p, Consent{Options: Options{undoes: runID}})
}

// draftOldEntries makes an undo's drafts.
func (w *work) draftOldEntries(runID string, undoable map[string]loggedChange) error {
	var drafts []memory.Record
	for _, s := range w.files {
		s.apart = memory.Apart(s.content, runID)
		// If aoci refuses an old entry today, no model is asked to mend it.
		drafts = append(drafts, memory.Record{Path: s.path, Content: s.apart, Entry: undoable[s.path].Old, Refusals: mostMends})
	}
	return w.memory.Save(drafts...)
}

// gatherChosen is gather for a rewrite. orphans are the deleted files that still have an entry.
func (r *Runner) gatherChosen(ctx context.Context, p store.Project, w *work, options Options, orphans []string) error {
	if options.undoes != "" {
		return r.gatherUndo(ctx, p, w, options.undoes)
	}
	files, err := chosenFiles(p.Root, options.Rewrite, w.entries, orphans)
	if err != nil {
		return err
	}
	if err := w.addFiles(ctx, p.Root, files); err != nil {
		return err
	}
	w.askAfresh(options.Hint)
	return nil
}

func (r *Runner) gatherUndo(ctx context.Context, p store.Project, w *work, runID string) error {
	logged, err := r.readLog(p.Slug, runID)
	if err != nil {
		return err
	}
	undoable := stillUndoable(p.Root, logged, w.entries)
	if len(undoable) == 0 {
		return fault.New("rewrite_nothing_to_undo")
	}
	if err := w.addFiles(ctx, p.Root, slices.Sorted(maps.Keys(undoable))); err != nil {
		return err
	}
	// A file may have been saved in the instant since.
	w.files = slices.DeleteFunc(w.files, func(s *subject) bool { return s.content != undoable[s.path].OldContent })
	return w.draftOldEntries(runID, undoable)
}

// rewrite succeeds when aoci has taken every chosen entry, whatever else the index lacks.
func (j *job) rewrite(ctx context.Context, w *work) error {
	failure := j.pass(ctx, w)
	_, _, err := j.examineAfterPass(ctx)
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	w.files = slices.DeleteFunc(w.files, func(s *subject) bool { return j.submitted[s.path] == s.hash })
	if left := j.leftOver(w); len(left) > 0 {
		return notRewritten(left)
	}
	if len(w.files) > 0 {
		return fault.New("job_outrun")
	}
	return nil
}

// notRewritten gives the first file's cause as the detail.
func notRewritten(left []store.Obstacle) *fault.Error {
	problem := fault.New("rewrite_left_over", "count", len(left), "path", left[0].Path)
	problem.Detail = cmp.Or(left[0].Cause.Detail, left[0].Cause.Code)
	return problem
}
