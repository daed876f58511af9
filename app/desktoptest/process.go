package desktoptest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Process is a program that runs beside a test.
type Process struct {
	Pid int

	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
	log    string
}

// Run starts a program and ends it with the test. A failed test shows what it printed.
func Run(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer log.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = log
	}
	require.NoError(t, cmd.Start())
	p := &Process{Pid: cmd.Process.Pid, t: t, cmd: cmd, exited: make(chan struct{}), log: log.Name()}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Stop()
		if t.Failed() && p.Printed() != "" {
			t.Logf("%s printed:\n%s", cmd, p.Printed())
		}
	})
	return p
}

// Printed is what the program has written so far to the streams that the test left unset.
func (p *Process) Printed() string {
	printed, _ := os.ReadFile(p.log)
	return string(printed)
}

// Running reports whether the program has not ended yet.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// WaitExit waits for the program to end by itself, and returns its exit status.
func (p *Process) WaitExit() int {
	p.t.Helper()
	Wait(p.t, p.cmd.String()+" to exit", func() bool { return !p.Running() })
	return p.cmd.ProcessState.ExitCode()
}

// Stop asks the program to end, and then makes it.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// Wait waits for a condition, on the test's own goroutine.
func Wait(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !eventually(holds) {
		t.Fatalf("waited in vain for %s", what)
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}
