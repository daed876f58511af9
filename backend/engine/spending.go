package engine

import (
	"context"
	"time"

	"aocitray/backend/dsh/model"
	"aocitray/backend/spend"
	"aocitray/backend/store"
	"aocitray/backend/usage"
)

const weeksShown = 8

// ProjectSpending is what a project's index has cost, and what agents have done with it.
type ProjectSpending struct {
	spend.Report
	Weeks   []usage.Week      `json:"weeks"`
	Reading spend.ReadingCost `json:"reading"`
}

// SpendingOf starts no process.
func (e *Engine) SpendingOf(p store.Project) (ProjectSpending, error) {
	runs, err := e.History.Runs(p)
	if err != nil {
		return ProjectSpending{}, err
	}
	report, err := e.Spending.ReportOf(runs)
	if err != nil {
		return ProjectSpending{}, err
	}
	weeks, err := usage.Of(e.Store, p).Weeks(weeksShown, time.Now(), runs)
	return ProjectSpending{Report: report, Weeks: weeks, Reading: e.readingCost(spend.IndexTokens(p.Root))}, err
}

// readingCost prices an index with the model of conversations, which need not be that of jobs.
func (e *Engine) readingCost(indexTokens int64) spend.ReadingCost {
	inConversations := model.Expected(e.Store, model.Options{Home: e.DSH.ChosenHomes()[0]})
	return e.Spending.Reading(inConversations.Model, indexTokens)
}

// AutoTerms is what a person reads before letting a project update by itself.
type AutoTerms struct {
	Account       store.Account `json:"account"`
	MonthlyTokens int64         `json:"monthly_tokens"`
	// DearestMillion is the most that a million tokens of the cap can cost.
	DearestMillion *store.Money `json:"dearest_million,omitempty"`
}

// AutoTerms asks DSH for its account. It spends nothing.
func (e *Engine) AutoTerms(ctx context.Context, p store.Project) (AutoTerms, error) {
	account, err := e.AutoUpdates.Account(ctx)
	if err != nil {
		return AutoTerms{}, err
	}
	prices, _ := e.Spending.Prices()
	return AutoTerms{Account: account, MonthlyTokens: p.Cap(), DearestMillion: prices.DearestMillion(account.Choice.Model)}, nil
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
