// Package spend says what jobs have cost, and what the next one will.
//
// The history of runs is the only ledger: each job's line has its model and its tokens. Money is
// never stored. It is worked out from those tokens and today's prices (prices.go), so a corrected
// price or another currency holds for the past too. A Report adds jobs up by month (report.go),
// and a Forecast corrects the rule of thumb by what similar jobs really took (forecast.go).
package spend

import (
	"fmt"

	"aocitray/backend/store"
)

// Ledger reads the spending of one data folder.
type Ledger struct{ Store *store.Store }

// Tokens are counted as providers bill them. Input leaves out Cached.
type Tokens struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// TokensOf returns what a job used.
func TokensOf(job store.Run) Tokens {
	// The jobs of early releases have a total alone, nearly all of which was input.
	input := max(job.InputTokens, job.Tokens-job.OutputTokens)
	return Tokens{Input: input, Cached: job.CachedTokens, Output: job.OutputTokens}
}

func (t *Tokens) add(more Tokens) {
	t.Input += more.Input
	t.Cached += more.Cached
	t.Output += more.Output
}

// Text writes money for a command or a notification.
func Text(money store.Money) string {
	sign := "$"
	if money.Currency == store.Yuan {
		sign = "¥"
	}
	if money.Amount > 0 && money.Amount < 0.01 {
		return "<" + sign + "0.01"
	}
	return fmt.Sprintf("%s%.2f", sign, money.Amount)
}
