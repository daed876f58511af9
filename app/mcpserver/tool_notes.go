package mcpserver

import (
	"context"
	"slices"

	"aocitray/backend/notes"
	"aocitray/backend/store"
)

const (
	notesPerSearch = 10
	notesPerFile   = 3
	skippedNamed   = 5
	// A refutation may mark thousands of notes, and the answer must stay small.
	invalidatedNamed = 1000
)

type publishArguments struct {
	Title   string   `json:"title"`
	Summary string   `json:"summary"`
	Body    string   `json:"body"`
	Files   []string `json:"files,omitempty" jsonschema:"It goes stale when these change"`
	Basis   []string `json:"basis,omitempty" jsonschema:"Ids of notes it rests on"`
	Tags    []string `json:"tags,omitempty"`
	Kind    string   `json:"kind,omitempty" jsonschema:"pitfall|decision|howto|state"`
}

type noteSearchArguments struct {
	Query       string   `json:"query" jsonschema:"Words, an id, or empty"`
	Files       []string `json:"files,omitempty"`
	Status      string   `json:"status,omitempty"`
	IncludeBody bool     `json:"include_body,omitempty"`
}

type verifyArguments struct {
	ID       string `json:"id"`
	Verdict  bool   `json:"verdict"`
	Evidence string `json:"evidence" jsonschema:"What you ran or read"`
}

func init() {
	register(tool[publishArguments]{
		Name:        "note_publish",
		Description: "Keeps a lesson for later conversations. Leaving a task unfinished, publish kind state: what is under way and next.",
		Listed:      anyHasNotes,
		Run:         publishNote,
	})
	register(tool[noteSearchArguments]{
		Name:        "note_search",
		Description: "Finds what earlier conversations learned.",
		Listed:      anyHasNotes,
		Run:         searchNotes,
	})
	register(tool[verifyArguments]{
		Name:        "note_verify",
		Description: "Confirms or refutes a note that you have checked.",
		Listed:      anyHasNotes,
		Run:         verifyNote,
	})
}

func anyHasNotes(_ *store.Store, projects []store.Project) bool {
	return slices.ContainsFunc(projects, store.Project.NotesOn)
}

func publishNote(ctx context.Context, call toolCall, args publishArguments) (any, error) {
	note, err := call.Notes.Of(call.Project).Publish(ctx, notes.Content{
		Kind: notes.Kind(args.Kind), Title: args.Title, Summary: args.Summary, Body: args.Body,
		Files: args.Files, Basis: args.Basis, Tags: args.Tags,
	}, notes.Agent)
	return map[string]any{"id": note.ID, "status": note.Status}, err
}

func verifyNote(ctx context.Context, call toolCall, args verifyArguments) (any, error) {
	outcome, err := call.Notes.Of(call.Project).Verify(ctx, args.ID, args.Verdict, args.Evidence, notes.Agent)
	if err != nil {
		return nil, err
	}
	answer := struct {
		notes.Consequence
		More int `json:"more_invalidated,omitempty"`
	}{Consequence: outcome}
	if len(outcome.Invalidated) > invalidatedNamed {
		answer.More = len(outcome.Invalidated) - invalidatedNamed
		answer.Invalidated = outcome.Invalidated[:invalidatedNamed]
	}
	return answer, nil
}

// shownNote is a note as a model gets it.
type shownNote struct {
	ID         string      `json:"id"`
	Title      string      `json:"title"`
	Summary    string      `json:"summary"`
	Status     notes.Trust `json:"status"`
	Superseded bool        `json:"superseded,omitempty"`
	*noteDetail
}

// noteDetail comes only when the body is asked for.
type noteDetail struct {
	Body  string            `json:"body"`
	Kind  notes.Kind        `json:"kind"`
	Files []notes.BoundFile `json:"files,omitempty"`
	Basis []string          `json:"basis,omitempty"`
	Tags  []string          `json:"tags,omitempty"`
	By    notes.Author      `json:"by"`

	LastVerification *notes.Verification `json:"last_verification,omitempty"`
}

func show(note notes.Note, withBody bool) shownNote {
	shown := shownNote{ID: note.ID, Title: note.Title, Summary: note.Summary, Status: note.Status, Superseded: note.Superseded}
	if !withBody {
		return shown
	}
	shown.noteDetail = &noteDetail{Body: note.Body, Kind: note.Kind, Files: note.Files, Basis: note.Basis, Tags: note.Tags, By: note.By}
	if count := len(note.Verifications); count > 0 {
		shown.LastVerification = &note.Verifications[count-1]
	}
	return shown
}

func searchNotes(ctx context.Context, call toolCall, args noteSearchArguments) (any, error) {
	found, err := call.Notes.Of(call.Project).Search(ctx, notes.Query{
		Words: args.Query, Files: args.Files, Status: notes.Trust(args.Status), Limit: notesPerSearch,
	})
	if err != nil {
		return nil, err
	}
	answer := struct {
		Caution     string      `json:"caution"`
		Notes       []shownNote `json:"notes"`
		More        int         `json:"more,omitempty"`
		Skipped     []string    `json:"skipped,omitempty"`
		MoreSkipped int         `json:"more_skipped,omitempty"`
	}{Caution: notes.Caution, Notes: []shownNote{}, More: found.More}
	for _, note := range found.Notes {
		answer.Notes = append(answer.Notes, show(note, args.IncludeBody))
	}
	for _, skipped := range found.Skipped[:min(len(found.Skipped), skippedNamed)] {
		answer.Skipped = append(answer.Skipped, skipped.File+": "+call.Store.Lang().Text(skipped.Cause.Cause()))
	}
	answer.MoreSkipped = len(found.Skipped) - len(answer.Skipped)
	for len(answer.Notes) > 0 && isTooLong(answer) {
		answer.Notes = answer.Notes[:len(answer.Notes)-1]
		answer.More++
	}
	return answer, nil
}

// worthShowing picks the few of a file's notes that go with a search result.
func worthShowing(all []notes.Note) []shownNote {
	var shown []shownNote
	for _, note := range all {
		if note.Status != notes.Refuted && len(shown) < notesPerFile {
			shown = append(shown, show(note, false))
		}
	}
	return shown
}
