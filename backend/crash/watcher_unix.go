//go:build !windows

package crash

import (
	"os/exec"

	"aocitray/backend/platform/proc"
)

// watcherCommand lets a shell do the waiting, and start our program only when no goodbye came.
// A second copy of our program would cost megabytes all day.
func watcherCommand(program string, args []string) *exec.Cmd {
	const script = `read -r goodbye || exec "$0" "$@"`
	return proc.Command("/bin/sh", append([]string{"-c", script, program}, args...)...)
}
