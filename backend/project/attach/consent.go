package attach

import (
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// The window's numbers are exact far beyond this, and no account has more.
const mostMonthlyTokens = 1_000_000_000_000

// ConsentChange changes the fields of a project's standing consent that are not nil.
type ConsentChange struct {
	AutoUpdate    *store.AutoMode `json:"auto_update,omitempty"`
	MonthlyTokens *int64          `json:"monthly_tokens,omitempty"`
	// AutoAccount is the account that the person has just been shown. Without one, nothing is spent.
	AutoAccount *store.Account `json:"auto_account,omitempty"`
	AutoOffered *bool          `json:"auto_offered,omitempty"`
}

// Check refuses a mode or a cap that cannot be.
func (c ConsentChange) Check() error {
	if c.MonthlyTokens != nil && (*c.MonthlyTokens < 0 || *c.MonthlyTokens > mostMonthlyTokens) {
		return fault.New(fault.ValueInvalid, "name", "monthly_tokens", "value", *c.MonthlyTokens, "allowed", "0 … 1000000000000")
	}
	return unsetOrOneOf("auto_update", c.AutoUpdate, store.AutoOff, store.AutoNightly, store.AutoQuiet)
}

func (c ConsentChange) applyTo(consent *store.StandingConsent) {
	assign(&consent.AutoOffered, c.AutoOffered)
	if c.AutoUpdate == nil && c.MonthlyTokens == nil && c.AutoAccount == nil {
		return
	}
	consent.AutoSince = time.Now()
	consent.AutoOffered = true
	assign(&consent.AutoUpdate, c.AutoUpdate)
	// The cap is stored as it was agreed, whatever a later release's default is.
	monthly := consent.Cap()
	assign(&monthly, c.MonthlyTokens)
	consent.MonthlyTokens = &monthly
	if c.AutoAccount != nil {
		consent.AutoAccount = c.AutoAccount
	}
	if !consent.UpdatesByItself() {
		consent.AutoAccount = nil
	}
}
