package store

// ModelChoice is a model, and the provider through which DSH reaches it.
type ModelChoice struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	// ReasoningEffort is empty for the model's default.
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
}

// Currency is what prices are given in.
type Currency string

// The currencies.
const (
	Yuan    Currency = "CNY"
	Dollars Currency = "USD"
)

// Money is an amount that was worked out from tokens and prices. It is no bill.
type Money struct {
	Amount   float64  `json:"amount"`
	Currency Currency `json:"currency"`
}

// Reckoning is what a job should take by rule of thumb, before anything is learned from other jobs.
type Reckoning struct {
	Input   int64 `json:"input"`
	Output  int64 `json:"output"`
	Seconds int   `json:"seconds"`
}
