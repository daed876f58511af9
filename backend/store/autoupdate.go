package store

import (
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
)

// AutoMode says when a project's index is updated unasked.
type AutoMode string

// The modes. A project that has none is off.
const (
	AutoOff AutoMode = "off"
	// AutoNightly updates after the scheduled check.
	AutoNightly AutoMode = "nightly"
	// AutoQuiet also updates when the person has stopped editing for a while.
	AutoQuiet AutoMode = "quiet"
)

// DefaultMonthlyTokens is enough for dozens of ordinary updates.
const DefaultMonthlyTokens = 1_000_000

// Account says whose quota a request would spend.
type Account struct {
	Choice ModelChoice `json:"choice"`
	// Name completes a sentence such as "It spends the quota of ...".
	Name i18n.Message `json:"name"`
}

// StandingConsent is what a person has allowed a project's updates to spend unasked.
type StandingConsent struct {
	AutoUpdate AutoMode `json:"auto_update,omitempty"`
	// MonthlyTokens caps the input and output of those updates in a calendar month. See Cap.
	MonthlyTokens *int64 `json:"monthly_tokens,omitempty"`
	// AutoAccount is the account and model that the person was shown. No other is used.
	AutoAccount *Account `json:"auto_account,omitempty"`
	// AutoSince is when the mode or the cap was last set.
	AutoSince time.Time `json:"auto_since,omitzero"`
	// AutoOffered is true once the person has answered our offer, or found the option by themselves.
	AutoOffered bool `json:"auto_offered,omitempty"`
}

// UpdatesByItself is false for a mode that this release does not know.
func (c StandingConsent) UpdatesByItself() bool {
	return c.AutoUpdate == AutoNightly || c.AutoUpdate == AutoQuiet
}

// Cap is MonthlyTokens, or the default.
func (c StandingConsent) Cap() int64 {
	if c.MonthlyTokens == nil {
		return DefaultMonthlyTokens
	}
	return *c.MonthlyTokens
}

// AutoUpdates is how the updates by themselves have gone.
type AutoUpdates struct {
	Projects map[string]AutoAttempt `json:"projects"`
	// Untold names the jobs that wait for a summary, and ToldAt is when the last one was sent.
	Untold []string  `json:"untold,omitempty"`
	ToldAt time.Time `json:"told_at,omitzero"`
	// SummaryDue is true when one of those jobs followed a scheduled check.
	SummaryDue bool `json:"summary_due,omitempty"`
}

// AutoAttempt is a project's last try at updating itself.
type AutoAttempt struct {
	// Night is the last scheduled check that has had its turn.
	Night time.Time `json:"night,omitzero"`
	At    time.Time `json:"at,omitzero"`
	// Hold says why the index was not brought up to date.
	Hold *fault.Error `json:"hold,omitempty"`
	// Failures counts the jobs in a row that began and failed.
	Failures int `json:"failures,omitempty"`
}

// AutoUpdates opens the document.
func (s *Store) AutoUpdates() *Doc[AutoUpdates] {
	return NewDoc(s, AutoUpdatesFile, func() AutoUpdates { return AutoUpdates{Projects: map[string]AutoAttempt{}} })
}

// Of returns a project's last attempt. One from before the person's last choice no longer counts.
func (a AutoUpdates) Of(p Project) AutoAttempt {
	attempt := a.Projects[p.Slug]
	if !p.UpdatesByItself() || attempt.At.Before(p.AutoSince) {
		return AutoAttempt{Night: attempt.Night}
	}
	return attempt
}
