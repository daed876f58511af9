package author

import (
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/source"
)

const (
	// DSH reckons so, and it is near enough for code and for Chinese.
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
}

// EstimateBuild prices a first build of an index that covers these files. Another branch or clone
// of the repository may have entries for them already.
func (r *Runner) EstimateBuild(ctx context.Context, root string, files []source.File, rules aoci.AuthoringRules) (Cost, error) {
	program, err := r.Gate.Program(ctx)
	if err != nil {
		return Cost{}, err
	}
	w, err := r.openWork(ctx, root, program, rules)
	if err != nil {
		return Cost{}, err
	}
	w.project = newCodebase(files)
	for _, file := range w.project.paths() {
		w.addFile(file, nil)
	}
	w.useMemory()
	cost, _ := w.price("", 0)
	return cost, nil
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
	c.Tokens = c.Bytes/bytesPerToken + int64(c.Entries)*tokensPerEntry
	seconds := c.Entries*tokensPerEntry/tokensPerSecond + c.Requests*secondsPerRequest
	c.Minutes = ceilDiv(seconds, 60*min(c.Requests, usualRequestsAtOnce))
}

// allowance is how many tokens a job may spend before the person is asked again.
func (c Cost) allowance() int64 {
	if c.Tokens <= 0 {
		return 0
	}
	return c.Tokens + max(c.Tokens/2, leastMarginTokens)
}
