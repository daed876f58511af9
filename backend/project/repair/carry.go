package repair

import (
	"context"
	"path"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/progress"
	"aocitray/backend/state"
)

// carryEntries brings what the other side of a conflict knows into the index on the disk.
func (s *Service) carryEntries(ctx context.Context, root string, conflict sides) error {
	repo, err := s.gate.Repo(ctx, root)
	if err != nil {
		return err
	}
	report, err := repo.Check(ctx)
	if err != nil {
		return err
	}
	if report.Governance == nil {
		return fault.New(fault.IndexLegacy)
	}
	files, drift := index.At(root), report.Governance.CodeDrift
	if report.Governance.Has("observed_pending") && conflict.hasSeenTests(files, drift) {
		err := s.gate.Change(ctx, root, func(repo aoci.Repo) error { return repo.AcknowledgeTests(ctx, personName()) })
		if err != nil {
			return err
		}
	}
	deleted, err := deletedInGit(ctx, root, drift.Orphan)
	if err != nil {
		return err
	}
	progress.Step(ctx, "step.carrying")
	session, err := s.gate.Open(ctx, root)
	if err != nil {
		return err
	}
	defer session.Close()
	// Removals come first: an older aoci removes no entry while another folder has the same line, as
	// it has after a move. An entry that aoci will not remove is ordinary drift.
	for _, file := range deleted {
		if err := session.RemoveEntry(ctx, file); err != nil && fault.Code(err) != fault.AociRefused {
			return err
		}
	}
	for entries := range slices.Chunk(conflict.entriesToCarry(files, drift), aoci.MostEntriesInAnUpdate) {
		if err := submit(ctx, session, entries); err != nil {
			return err
		}
	}
	return nil
}

// deletedInGit leaves out files that are only away from the disk: hidden by a sparse checkout, or
// deleted by the person and not part of this merge.
func deletedInGit(ctx context.Context, root string, orphans []string) ([]string, error) {
	listed, err := git.Repo{Root: root}.Files(ctx)
	return slices.DeleteFunc(lists.Without(orphans, listed), state.IsTable), err
}

// hasSeenTests reports whether the other side has reviewed every changed test file as it is now.
func (c *sides) hasSeenTests(files index.Files, drift aoci.CodeDrift) bool {
	seen := c.other.Contents()
	for _, file := range slices.Concat(drift.ObservedNew, drift.ObservedChanged) {
		now, err := files.Measure(file)
		if err != nil || now.Content() != seen[file] {
			return false
		}
	}
	stillThere := func(file string) bool { return seen[file] != "" }
	return len(seen) > 0 && !slices.ContainsFunc(drift.ObservedRemoved, stillThere)
}

// entriesToCarry finds entries that were written for the very bytes that files now have: for the
// files that aoci wants one for, and for those whose entry only the other side had rewritten.
func (c *sides) entriesToCarry(files index.Files, drift aoci.CodeDrift) []aoci.NewEntry {
	start, ancestor := describedByPath(c.start), describedByPath(c.ancestor)
	other := describedByPath(c.other)
	if c.other.Locale() != c.start.Locale() {
		other = nil
	}
	moves := movesSince(ancestor, files, start, other)
	wanted := slices.Concat(drift.Missing, drift.Stale, drift.Unbaselined)
	for file, ours := range start {
		theirs := other[file]
		isRewritten := theirs.Content == ours.Content && theirs.Text != ours.Text
		isUntouched := ours == ancestor[file] || moves.isReused(ours)
		onlyTheyRewroteIt := isRewritten && isUntouched && !state.IsTable(file)
		rewrittenAtItsOldPath := moves.latestText(ours) != ours.Text
		if onlyTheyRewroteIt || rewrittenAtItsOldPath {
			wanted = append(wanted, file)
		}
	}

	// One side may have moved the folder of a file that the other changed.
	type nameAndContent struct{ name, content string }
	elsewhere := map[nameAndContent]string{}
	for _, side := range []map[string]index.Described{start, other} {
		for file, described := range side {
			elsewhere[nameAndContent{path.Base(file), described.Content}] = described.Text
		}
	}
	var entries []aoci.NewEntry
	for _, file := range lists.SortedSet(wanted) {
		now, err := files.Measure(file)
		if err != nil {
			continue
		}
		text := elsewhere[nameAndContent{path.Base(file), now.Content()}]
		for _, side := range []map[string]index.Described{start, other} {
			if side[file].Content == now.Content() {
				text = side[file].Text
			}
		}
		text = moves.latestText(index.Described{Entry: index.Entry{Path: file, Text: text}, Content: now.Content()})
		if text != "" {
			entries = append(entries, aoci.NewEntry{Path: file, SHA256: now.SHA256, Text: text})
		}
	}
	return entries
}

func describedByPath(version index.Version) map[string]index.Described {
	byPath := map[string]index.Described{}
	for _, described := range version.Described() {
		byPath[described.Path] = described
	}
	return byPath
}

// submit passes over an entry that this aoci will not take. Its file is then ordinary drift.
func submit(ctx context.Context, session *index.Session, entries []aoci.NewEntry) error {
	// The same entries come again after an undo, and aoci would take that for a conflict.
	answer, err := session.Call(ctx, aoci.UpdateTool, aoci.EntryUpdate{Entries: entries}.AsNew())
	if err != nil {
		return err
	}
	outcome := aoci.ParseOutcome(answer.Text, len(entries))
	if outcome.Conflict {
		return outcome.Problem
	}
	if outcome.Applied || len(entries) == 1 {
		return nil
	}
	// One refused entry refuses its whole update, and halving finds it.
	half := len(entries) / 2
	if err := submit(ctx, session, entries[:half]); err != nil {
		return err
	}
	return submit(ctx, session, entries[half:])
}
