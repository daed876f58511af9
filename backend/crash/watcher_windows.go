package crash

import (
	"os/exec"

	"aocitray/backend/platform/proc"
)

// watcherCommand is our own program, which shares its code with the resident in memory.
func watcherCommand(program string, args []string) *exec.Cmd {
	return proc.Command(program, args...)
}
