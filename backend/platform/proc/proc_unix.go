//go:build !windows

package proc

import (
	"os/exec"
	"syscall"
)

const backgroundNiceness = 10

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

type tree struct{ group int }

func startTree(cmd *exec.Cmd, background bool) (tree, error) {
	if err := cmd.Start(); err != nil {
		return tree{}, err
	}
	if background {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, backgroundNiceness)
	}
	return tree{group: cmd.Process.Pid}, nil
}

func (t tree) kill() { _ = syscall.Kill(-t.group, syscall.SIGKILL) }

func (tree) release() {}
