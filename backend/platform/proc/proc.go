// Package proc starts every child process, so that none flashes a console window.
// Run and RunTree can end a child with all its descendants. Command and Detach never end one.
package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

// Command prepares a child with no console window, in a process group of its own.
// Nothing ends it when we end: use it for servers and for programs that outlive us.
func Command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = attributes()
	return cmd
}

// InTerminal prepares a child that the person answers in our own terminal. It prints to our
// stderr, so that stdout keeps only our result.
func InTerminal(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	return cmd
}

// Spec describes a child that is run to its end.
type Spec struct {
	Path string
	Args []string
	Dir  string
	// Env is added to our own environment.
	Env   []string
	Stdin []byte
	// Background lowers the priority of the child and its descendants.
	Background bool
}

// Result is what a finished child left.
type Result struct {
	Stdout, Stderr []byte
	Exit           int
}

// Run runs a child to its end. A non-zero exit status is a result, not an error.
// When ctx ends, the child and all its descendants are ended.
func Run(ctx context.Context, spec Spec) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := Command(spec.Path, spec.Args...)
	cmd.Dir = spec.Dir
	cmd.Env = append(os.Environ(), spec.Env...)
	// Always a pipe: aoci takes the null device for a terminal.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(spec.Stdin), &stdout, &stderr
	exit, err := RunTree(ctx, cmd, spec.Background)
	return Result{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Exit: exit}, err
}

// RunTree is Run for a Command whose streams the caller has set.
func RunTree(ctx context.Context, cmd *exec.Cmd, background bool) (exit int, err error) {
	if err := ctx.Err(); err != nil {
		return -1, err
	}
	cmd.WaitDelay = 2 * time.Second // A descendant that lives on may hold the pipes.
	tree, err := startTree(cmd, background)
	if err != nil {
		return -1, err
	}
	defer tree.release()
	callOffKill := context.AfterFunc(ctx, tree.kill)
	err = cmd.Wait()
	if !callOffKill() {
		return -1, ctx.Err()
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	if exited || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return cmd.ProcessState.ExitCode(), err
}
