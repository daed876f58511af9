package diagnose

import (
	"time"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
)

// ConnectionState says how a project stands in one DSH profile.
type ConnectionState string

// The states of a connection.
const (
	// InUse: a running DSH has loaded the shared row.
	InUse ConnectionState = "in_use"
	// Saved: the shared row is in place and no running DSH has loaded it.
	Saved ConnectionState = "saved"
	// Direct: the project's own row is in place. DSH runs aoci without us, so its use is unknown.
	Direct ConnectionState = "direct"
	// Paused: the project is paused and has no row.
	Paused ConnectionState = "paused"
	// Edited: our row was changed by hand, and is kept.
	Edited ConnectionState = "edited"
	// Foreign: somebody else's row serves the project.
	Foreign        ConnectionState = "foreign"
	Disabled       ConnectionState = "disabled"
	Overridden     ConnectionState = "overridden"
	Missing        ConnectionState = "missing"
	ProgramMissing ConnectionState = "program_missing"
	Clashing       ConnectionState = "clashing"
	// Invalid: DSH would refuse a row, which need not be this project's.
	Invalid ConnectionState = "invalid"
	// Failing: started as written, the row does not give the project's tools.
	Failing ConnectionState = "failing"
	// Pending: a row that should have gone could not be taken out yet.
	Pending ConnectionState = "pending"
	// Unreadable: a patch file of the profile cannot be read, or is one that DSH refuses to start with.
	Unreadable ConnectionState = "unreadable"
)

// Remedy is the one step that mends a connection.
type Remedy string

// Repair carries out every remedy but the last two, which are the window's.
const (
	RemedyWrite       Remedy = "write"
	RemedyRetry       Remedy = "retry"
	RemedyRestore     Remedy = "restore"
	RemedyReset       Remedy = "reset"
	RemedyAdopt       Remedy = "adopt"
	RemedySwitch      Remedy = "switch"
	RemedyMend        Remedy = "mend"
	RemedyInstallAoci Remedy = "install_aoci"
	RemedyOpenFile    Remedy = "open_file"
)

// Connection is how one project stands in one profile of one home.
type Connection struct {
	Home string `json:"home"`
	// Profile is "" in a home that has no profile yet.
	Profile string          `json:"profile"`
	State   ConnectionState `json:"state"`
	// OK is true when DSH gets the project's tools as far as can be told, or is not meant to.
	OK      bool         `json:"ok"`
	Summary i18n.Message `json:"summary"`
	// File is the patch file that the summary speaks of.
	File     string    `json:"file,omitempty"`
	LastCall time.Time `json:"last_call,omitzero"`
	// Remedy is empty when there is nothing to do. RemedyLabel is the text of its button.
	Remedy      Remedy       `json:"remedy,omitempty"`
	RemedyLabel i18n.Message `json:"remedy_label,omitzero"`
	// Problem, if set, has the summary as its cause.
	Problem *fault.Error `json:"problem,omitempty"`

	// row is the row that the summary speaks of, if there is one.
	row *discover.Plugin
}

// inFile and inRow begin a connection with its state's usual summary. The methods below refine it.
func inFile(state ConnectionState, remedy Remedy, l *discover.Layer) *Connection {
	return &Connection{State: state, Remedy: remedy, File: l.Path, Summary: i18n.Message{Key: "dsh.state." + string(state)}}
}

func inRow(state ConnectionState, remedy Remedy, r *discover.Plugin) *Connection {
	c := inFile(state, remedy, r.Layer)
	c.row = r
	return c
}

func (c *Connection) at(l *discover.Layer) *Connection {
	c.File = l.Path
	return c
}

func (c *Connection) saying(summary i18n.Message) *Connection {
	c.Summary = summary
	return c
}

func (c *Connection) because(problem *fault.Error) *Connection {
	c.Problem = problem
	return c.saying(problem.Cause())
}

func (c *Connection) fine() *Connection {
	c.OK = true
	return c
}
