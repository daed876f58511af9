package engine

import (
	"context"

	"aocitray/backend/brief"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

// Brief gives a project, or one of its folders, in brief.
func (e *Engine) Brief(ctx context.Context, p store.Project, folder string) (string, error) {
	return e.Briefs.Brief(ctx, brief.Request{Project: p, Status: e.StatusFor(p), Folder: folder})
}

// ReadingChoice is what each way of reading costs a conversation before it starts to work.
type ReadingChoice struct {
	Whole spend.ReadingCost `json:"whole"`
	Brief spend.ReadingCost `json:"brief"`
	// Text is the brief that a conversation would get now.
	Text string `json:"text"`
}

// ReadingChoice makes the brief, so that its cost is the true one.
func (e *Engine) ReadingChoice(ctx context.Context, p store.Project) (ReadingChoice, error) {
	text, err := e.Brief(ctx, p, "")
	return ReadingChoice{
		Whole: e.readingCost(spend.IndexTokens(p.Root)),
		Brief: e.readingCost(spend.TokensOfIndexText(int64(len(text)))),
		Text:  text,
	}, err
}
