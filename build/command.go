package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// command prepares a program that shares our terminal and environment.
func command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = os.Environ()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func commandIn(dir, program string, args ...string) *exec.Cmd {
	cmd := command(program, args...)
	cmd.Dir = dir
	return cmd
}

func withEnv(cmd *exec.Cmd, variables ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, variables...)
	return cmd
}

// run runs commands in turn, until one fails.
func run(commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}

// outputLines runs a command, and returns what it printed instead of showing it.
func outputLines(cmd *exec.Cmd) (lines []string, err error) {
	var printed strings.Builder
	cmd.Stdout = &printed
	if err := run(cmd); err != nil {
		return nil, err
	}
	for line := range strings.Lines(printed.String()) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, nil
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

// say tells the person what is being done.
func say(format string, args ...any) { fmt.Fprintf(os.Stderr, "==> "+format+"\n", args...) }
