// Package index reads and changes one repository's AOCI files.
//
// # Reading
//
// [Files] is the one reader of the entries, the baseline and aoci's configuration. It starts no
// aoci. What it reads can explain a verdict, but only "aoci check" gives one.
//
// A [Version] is all those files at one moment: on the disk, in a commit, or in a backup on a [Shelf].
//
// # Changing
//
// Every change passes through a [Gate], which holds a lock for the repository that all our
// processes share. A change is one of three things:
//
//   - aoci's commands, inside [Gate.Change];
//   - a call of one of aoci's tools, through a [Session];
//   - putting back one saved [Version] whole, with [Gate.Restore].
//
// An aoci that is killed in mid-write leaves a receipt that blocks the repository, and only the
// very same call can finish that write. So a session notes each write in the data folder before it
// sends it. Whoever takes the lock next and finds a note sends that call again.
//
// aoci makes up a default configuration where the real one is lost, with another language and
// another scope. The gate therefore hands out no aoci for a repository in that state.
//
// The gate's lock is not re-entrant: do not call the gate from inside a change. store/layout.go
// gives its place among the other locks.
package index
