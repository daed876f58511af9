package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/notes"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

func (s *session) notesCommand() *cobra.Command {
	return newGroup("notes",
		newCommand("list PROJECT [QUERY]", cobra.RangeArgs(1, 2), s.onNotes(s.listNotes)),
		newCommand("share PROJECT ID", cobra.ExactArgs(2), s.onNotes(s.shareNote)),
		newCommand("delete PROJECT ID", cobra.ExactArgs(2), s.onNotes(s.deleteNote)),
		newCommand("export PROJECT FILE", cobra.ExactArgs(2), s.onNotes(s.exportNotes)),
		newCommand("import PROJECT FILE", cobra.ExactArgs(2), s.onNotes(s.importNotes)),
		// Only our plugin in DSH runs this one.
		hidden(newCommand("keep-commands PROJECT", cobra.ExactArgs(1), s.onNotes(s.keepCommands))),
	)
}

// onNotes finds the project's notes, and gives run the one argument that may follow.
func (s *session) onNotes(run func(context.Context, notes.Book, string) error) action {
	return s.onProjectOrWorktree(func(ctx context.Context, p store.Project, args []string) error {
		return run(ctx, s.Notes.Of(p), optional(args))
	})
}

func (s *session) listNotes(ctx context.Context, book notes.Book, words string) error {
	found, err := book.Search(ctx, notes.Query{Words: words})
	if err != nil {
		return err
	}
	s.nameSkipped(found.Skipped)
	return s.print(found, func() {
		if len(found.Notes) == 0 {
			s.say("cli.notes.none")
		}
		for _, note := range found.Notes {
			status := s.lang.T("note.status." + string(note.Status))
			s.line(fmt.Sprintf("%s  [%s]  %s", note.ID, status, note.Title))
			s.line("  " + note.Summary)
		}
	})
}

func (s *session) nameSkipped(files []notes.Skipped) {
	for _, skipped := range files {
		s.hint("note.skipped", "file", escaped(skipped.File), "cause", skipped.Cause.Text(s.lang))
	}
}

func (s *session) shareNote(_ context.Context, book notes.Book, id string) error {
	if err := book.Share(id); err != nil {
		return err
	}
	return s.print(map[string]string{"id": id}, func() { s.say("note.shared") })
}

func (s *session) deleteNote(_ context.Context, book notes.Book, id string) error {
	if err := book.Delete(id); err != nil {
		return err
	}
	return s.print(map[string]string{"id": id}, func() { s.say("note.deleted") })
}

func (s *session) exportNotes(_ context.Context, book notes.Book, path string) error {
	document, err := book.Export()
	if err != nil {
		return err
	}
	// An earlier export may be replaced, but a mistyped name must not cost the person a file.
	existing, err := atomicfile.Read(path)
	isFree := errors.Is(err, fs.ErrNotExist) || err == nil && len(existing) == 0
	if !isFree && !notes.IsExport(existing) {
		return fault.New("notes_export_taken", "path", path)
	}
	if err := atomicfile.Write(path, document, 0o600); err != nil {
		return err
	}
	return s.print(map[string]string{"path": path}, func() { s.say("cli.notes.exported", "path", path) })
}

func (s *session) importNotes(_ context.Context, book notes.Book, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fault.Wrap(err, "notes_import_unfit")
	}
	defer file.Close()
	imported, err := book.Import(file)
	if err != nil {
		return err
	}
	s.nameSkipped(imported.Skipped)
	if len(imported.Skipped) > 0 {
		s.exit = exitFailed
	}
	return s.print(imported, func() { s.say("note.imported", "notes", imported.Notes, "verifications", imported.Verifications) })
}

func (s *session) keepCommands(ctx context.Context, book notes.Book, _ string) error {
	const maxInput = 1 << 20
	var recovery notes.Recovery
	if err := s.readInput(&recovery, maxInput); err != nil {
		return err
	}
	note, err := book.KeepRecovery(ctx, recovery)
	if err != nil {
		return err
	}
	return s.print(note, func() { s.line(note.ID) })
}
