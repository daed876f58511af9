package api

import (
	"context"
	"strings"

	"aocitray/backend/engine"
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

// NoteSearchRequest asks for a project's notes.
type NoteSearchRequest struct {
	ProjectRef
	notes.Query
}

// NotePublishRequest is a note that the person wrote.
type NotePublishRequest struct {
	ProjectRef
	notes.Content
}

// NoteRef names a note.
type NoteRef struct {
	ProjectRef
	ID string `json:"id"`
}

// NoteVerifyRequest is the person's verdict on a note.
type NoteVerifyRequest struct {
	NoteRef
	Verdict  bool   `json:"verdict"`
	Evidence string `json:"evidence"`
}

// NoteImportRequest carries the text of an export.
type NoteImportRequest struct {
	ProjectRef
	Text string `json:"text"`
}

// Show every field of a note as plain text.
func init() {
	registerForProject("notes.search", func(ctx context.Context, e *engine.Engine, p store.Project, request NoteSearchRequest) (notes.Found, error) {
		return e.Notes.Of(p).Search(ctx, request.Query)
	})
	// By path. It is empty while notes are off.
	registerForProject("notes.of_files", func(ctx context.Context, e *engine.Engine, p store.Project, request FilesRequest) (map[string][]notes.Note, error) {
		return e.Notes.Of(p).OfFiles(ctx, request.Files)
	})
	registerForProject("notes.publish", func(ctx context.Context, e *engine.Engine, p store.Project, request NotePublishRequest) (notes.Note, error) {
		return e.Notes.Of(p).Publish(ctx, request.Content, notes.Person)
	})
	registerForProject("notes.verify", func(ctx context.Context, e *engine.Engine, p store.Project, request NoteVerifyRequest) (notes.Consequence, error) {
		return e.Notes.Of(p).Verify(ctx, request.ID, request.Verdict, request.Evidence, notes.Person)
	})
	// A private note cannot be brought back, so ask first.
	registerForProject("notes.delete", func(_ context.Context, e *engine.Engine, p store.Project, request NoteRef) (None, error) {
		return None{}, e.Notes.Of(p).Delete(request.ID)
	})
	// Moves a private note into the repository.
	registerForProject("notes.share", func(_ context.Context, e *engine.Engine, p store.Project, request NoteRef) (None, error) {
		return None{}, e.Notes.Of(p).Share(request.ID)
	})
	registerForProject("notes.export", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (SavedFile, error) {
		document, err := e.Notes.Of(p).Export()
		if err != nil {
			return SavedFile{}, err
		}
		return saveDownload("aoci-notes-"+p.Slug, ".json", document)
	})
	largeBodies["notes.import"] = 64 << 20
	registerForProject("notes.import", func(_ context.Context, e *engine.Engine, p store.Project, request NoteImportRequest) (notes.Imported, error) {
		return e.Notes.Of(p).Import(strings.NewReader(request.Text))
	})
}
