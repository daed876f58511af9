// Package knobs is what tests and the stand-in aoci agree on.
package knobs

import "time"

// LogVariable names a file in which the stand-in writes one Call a line.
const LogVariable = "AOCI_STANDIN_LOG"

// MidWrite is the step at which an update has written its entries, but not yet the baseline.
const MidWrite = "mid-write"

// LockFile is in a repository while aoci writes there, and stays if the writer is killed.
const LockFile = ".aoci/lock"

// Faults make the stand-in misbehave in one repository. They are read afresh at every step.
// A step is a command ("check", "scope rule add", "mcp") or a tool ("aoci_search").
type Faults struct {
	// Delay makes steps slow.
	Delay map[string]time.Duration
	// Hold makes steps wait until they are taken off this list.
	Hold []string
	// Crash ends the process at these steps, with no answer.
	Crash []string
	// Garble makes these commands print something that is not JSON.
	Garble []string
}

// FaultsFile lies beside the repository, so that it never shows as a change in it.
func FaultsFile(root string) string { return root + ".faults.json" }

// Call is one step, logged as it begins.
type Call struct {
	Step string
	Root string
	PID  int
	Args []string
	// Variables are the names, never the values, of the AOCI_ variables that were set.
	Variables []string
}

// Login is the one line that the stand-in sends to a stand-in database, in place of SQL.
type Login struct{ User, Password, Database string }

// Catalog is the line that it gets back.
type Catalog struct {
	// Refusal is aoci's code for the failure, less "database_".
	Refusal string
	// Tables maps names to the names of their columns.
	Tables map[string][]string
}
