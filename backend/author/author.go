// Package author builds and updates an index with DSH's model, once a person has agreed to the cost.
//
//	check -> wanted files -> the memory of entries -------------> aoci -> check
//	                     \-> source -> packets -> model -> drafts -/  \-> refusals, back to the model
//
// A check names the files and tables that want an entry. Each becomes a subject: its text, as the
// source package allows it to be read, and what else a writer needs (work.go). Subjects that belong
// together are sent as one packet (packet.go), many packets at once (writer.go). The model has no
// tools, so it sees nothing else. Each line that it returns is saved in the memory as a draft before
// anything else happens, and drafts are submitted through the index's gate (submit.go).
//
// The memory also holds every entry that an index of this repository ever had. One that was written
// for the same bytes and name serves as a draft (triage.go). One that nearly fits is sent in place
// of the source (carry.go).
//
// A person can also choose the entries to write (rewrite.go). Each job logs the entries that it
// replaced, so that they can be compared and put back (changes.go).
//
// We never compose or edit an entry. One that aoci refuses goes back to the model. A subject that
// can get no entry is left over (leftover.go), and does not hold up the others.
//
// A job stops when the person asks, or when the repository changes under it (guards.go). It posts its
// progress where our other processes can see it (board.go).
//
// Plan and Run gather the same work, and the estimate is the size of its packets, corrected by
// what like jobs took (estimate.go).
package author

import (
	"context"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh/model"
	"aocitray/backend/index"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Runner plans and runs jobs. Any number may work on one data folder at once.
type Runner struct {
	Store *store.Store
	Gate  *index.Gate
	// Examine checks a project, and returns aoci's report with the verdict.
	Examine   func(context.Context, store.Project) (state.Status, aoci.Governance, error)
	Databases TableQueue
	// StartModel starts DSH with the person's account.
	StartModel func(context.Context) (Model, model.Account, error)
	// ExpectedModel says which model that would be, without starting DSH.
	ExpectedModel func() model.Choice
}

// TableQueue knows of accepted tables that aoci lets into an index only once its files are complete.
type TableQueue interface {
	WaitingTables(store.Project) []string
	JoinTables(context.Context, store.Project) error
}

// Model answers requests, as a model.Relay does.
type Model interface {
	Ask(ctx context.Context, request model.Request, heard func(lines string)) (model.Usage, error)
	Close()
}
