package proc

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// attributes lets a child share our console, and gives it a hidden one only when we have none.
// In DSH's shell, which runs under a restricted token, a child that asks for its own console dies at once.
func attributes() *syscall.SysProcAttr {
	flags := uint32(windows.CREATE_NEW_PROCESS_GROUP)
	if !hasConsole() {
		flags |= windows.CREATE_NO_WINDOW
	}
	return &syscall.SysProcAttr{CreationFlags: flags}
}

// hasConsole asks for the console's code page, since a hidden console has no window to ask for.
func hasConsole() bool {
	_, err := windows.GetConsoleCP()
	return err == nil
}

// The job is not kill-on-close: if we crash, a child that is writing must be able to finish.
type tree struct {
	job  windows.Handle
	root *os.Process
}

func startTree(cmd *exec.Cmd, background bool) (tree, error) {
	if background {
		cmd.SysProcAttr.CreationFlags |= windows.BELOW_NORMAL_PRIORITY_CLASS
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{}, err
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return tree{}, err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return tree{job: job, root: cmd.Process}, nil
}

func (t tree) kill() {
	_ = windows.TerminateJobObject(t.job, 1)
	_ = t.root.Kill()
}

func (t tree) release() { _ = windows.CloseHandle(t.job) }
