package proc

import "os/exec"

// Detach starts a Command that lives on by itself, and collects its exit status when it ends.
func Detach(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
