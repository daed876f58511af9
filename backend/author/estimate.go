package author

import (
	"context"
	"slices"

	"aocitray/backend/dsh/model"
	"aocitray/backend/source"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

const (
	// This is DSH's own rule of thumb. It is near enough for code and for Chinese.
	bytesPerToken = 4
	// What aoci itself reckons for one entry.
	tokensPerEntry = 110
	// The pace of a model, and what it spends on reading and thinking before it writes.
	tokensPerSecond   = 50
	secondsPerRequest = 15
	// aoci's rules for tables are longer than those for files, and it shows them only when tables are due.
	tableRulesBytes = 2000
	// Even the smallest job may send a refused entry back, and its model may think.
	leastMarginTokens = 30_000
)

// Cost is the price of a job.
type Cost struct {
	// Entries are to be written by the model. Reused ones were paid for before, and Removed ones are free.
	Entries  int `json:"entries"`
	Reused   int `json:"reused"`
	Removed  int `json:"removed"`
	Requests int `json:"requests"`
	// Bytes is the text of all requests.
	Bytes int64 `json:"bytes"`
	// Tokens counts what the model reads and the entries that it writes.
	Tokens  int64 `json:"tokens"`
	Minutes int   `json:"minutes"`
	// Money is absent when the model has no price.
	Money *store.Money `json:"money,omitempty"`
	// LearnedFrom counts the finished jobs by which Tokens and Minutes were corrected.
	LearnedFrom int `json:"learned_from,omitempty"`
}

// EstimateBuild prices a first build of an index that covers these files. Another branch or clone
// of the repository may have entries for them already.
func (r *Runner) EstimateBuild(ctx context.Context, root, locale string, files []source.File) (Cost, error) {
	w, err := r.newWork(ctx, root, locale)
	if err != nil {
		return Cost{}, err
	}
	w.project = newCodebase(files)
	for _, file := range w.project.paths() {
		w.addFile(file, nil)
	}
	w.useMemory()
	cost, _ := w.price("", 0)
	return r.forecast(cost, r.ExpectedModel()), nil
}

// price gives the cost of the work, and the subjects that would be sent. A limit above zero makes
// it a trial, which drafts that many files and changes nothing.
func (w *work) price(model string, limit int) (Cost, []*subject) {
	files, tables := w.triage(w.files, model), w.triage(w.tables, model)
	cost := Cost{Reused: len(files.drafted) + len(files.twins) + len(tables.drafted), Removed: len(w.gone)}
	if limit > 0 {
		cost = Cost{}
		files.unwritten, tables.unwritten = sample(files.unwritten, limit), nil
	}
	openingBytes := len(opening(w.rules))
	cost.add(files.unwritten, w.project, openingBytes)
	cost.add(tables.unwritten, w.project, openingBytes+tableRulesBytes)
	return cost, slices.Concat(files.unwritten, tables.unwritten)
}

// sample picks subjects from all over the project, so that a trial shows more than one folder.
func sample(subjects []*subject, count int) []*subject {
	if len(subjects) <= count {
		return subjects
	}
	picked := make([]*subject, count)
	for i := range picked {
		picked[i] = subjects[(2*i+1)*len(subjects)/(2*count)]
	}
	return picked
}

// add prices the very packets that a job would send for the subjects.
func (c *Cost) add(subjects []*subject, project codebase, openingBytes int) {
	if len(subjects) == 0 {
		return
	}
	for _, p := range pack(subjects) {
		c.Entries += len(p)
		c.Requests++
		c.Bytes += int64(openingBytes + len(p.message(project)))
	}
	plain := c.reckoning()
	c.Tokens, c.Minutes = plain.Input+plain.Output, ceilDiv(plain.Seconds, 60)
}

// reckoning gives the tokens and the time of the packets by the rule of thumb, for any model.
func (c Cost) reckoning() store.Reckoning {
	if c.Requests <= 0 {
		return store.Reckoning{}
	}
	seconds := c.Entries*tokensPerEntry/tokensPerSecond + c.Requests*secondsPerRequest
	return store.Reckoning{
		Input:   c.Bytes / bytesPerToken,
		Output:  int64(c.Entries) * tokensPerEntry,
		Seconds: ceilDiv(seconds, min(c.Requests, usualRequestsAtOnce)),
	}
}

// forecast turns the rule of thumb into the estimate for one model. Every estimate that a person sees passes here.
func (r *Runner) forecast(cost Cost, choice model.Choice) Cost {
	if cost.Entries == 0 {
		return cost
	}
	expected := spend.Ledger{Store: r.Store}.Forecast(choice, cost.reckoning())
	cost.Tokens = expected.Tokens.Input + expected.Tokens.Output
	cost.Minutes = ceilDiv(expected.Seconds, 60)
	cost.Money, cost.LearnedFrom = expected.Money, expected.LearnedFrom
	return cost
}

// allowance is how many tokens a job may spend before the person is asked again.
func (c Cost) allowance() int64 {
	if c.Tokens <= 0 {
		return 0
	}
	expected := c.Tokens
	// Requests in flight are counted by the rule of thumb, so a lower forecast must not stop the job.
	if c.LearnedFrom > 0 {
		plain := c.reckoning()
		expected = max(expected, plain.Input+plain.Output)
	}
	return expected + max(expected/2, leastMarginTokens)
}
