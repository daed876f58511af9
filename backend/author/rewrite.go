package author

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/index/memory"
	"aocitray/backend/platform/lists"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// A rewrite is a job for entries that a person chose, and not for those that a check wants. It
// leaves all other drift alone. Its drafts wait in the memory under a key of their own until
// aoci has taken them, so a rewrite that fails leaves the old entry in force.
//
// An undo is a rewrite whose drafts are the entries that an earlier job replaced.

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
			wanted = index.InCaseOf(candidates, wanted)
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
	return lists.SortedSet(files), nil
}

// addChosen has each chosen file read whole, with the entry that the person did not like and their
// hint. orphans are the deleted files that still have an entry.
func (w *work) addChosen(ctx context.Context, options Options, orphans []string) error {
	files, err := chosenFiles(w.root, options.Rewrite, w.entries, orphans)
	if err != nil {
		return err
	}
	if err := w.addFiles(ctx, files); err != nil {
		return err
	}
	hint := strings.TrimSpace(options.Hint)
	for _, s := range w.files {
		s.oldEntry = ""
		s.instruction = fmt.Sprintf("The owner wants a better entry than this one. Write it afresh from the text: %s\n", quote(s.indexed))
		if hint != "" {
			s.instruction += fmt.Sprintf("The owner's hint: %s\n", quote(hint))
		}
		// A rewrite that was stopped finds its drafts again. After one that was finished or undone,
		// the entry in force has another date, and the model is asked anew.
		inForce, _ := w.memory.Find(s.path, s.content)
		s.rewriteKey = memory.RewriteKey(s.content, fmt.Sprint(inForce.At.UnixNano(), s.instruction))
	}
	return nil
}

// Undo puts back the entries that a job replaced, where neither the file nor its entry has changed
// since. It asks no model.
func (r *Runner) Undo(ctx context.Context, p store.Project, runID string) (Result, error) {
	return r.Run(ctx, p, Consent{Options: Options{undoes: runID}})
}

// gatherUndo makes a draft of each old entry that can still be put back.
func (r *Runner) gatherUndo(ctx context.Context, p store.Project, w *work, runID string) error {
	logged, err := r.readLog(p.Slug, runID)
	if err != nil {
		return err
	}
	undoable := stillUndoable(p.Root, logged, w.entries)
	if len(undoable) == 0 {
		return fault.New("rewrite_nothing_to_undo")
	}
	if err := w.addFiles(ctx, slices.Sorted(maps.Keys(undoable))); err != nil {
		return err
	}
	// A file may have been saved in the instant since.
	w.files = slices.DeleteFunc(w.files, func(s *subject) bool { return s.content != undoable[s.path].OldContent })
	var drafts []memory.Record
	for _, s := range w.files {
		s.rewriteKey = memory.RewriteKey(s.content, runID)
		// If aoci refuses an old entry today, no model is asked to mend it.
		drafts = append(drafts, memory.Record{Path: s.path, Content: s.rewriteKey, Entry: undoable[s.path].Old, Refusals: mostMends})
	}
	return w.memory.Save(drafts...)
}

// rewrite succeeds when aoci has taken every chosen entry, whatever else the index lacks.
func (j *job) rewrite(ctx context.Context, w *work) error {
	failure := j.pass(ctx, w)
	_, _, err := j.examineAfterPass(ctx)
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	w.files = slices.DeleteFunc(w.files, j.hasSubmitted)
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
