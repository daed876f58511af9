//go:build !windows

package model

import (
	"os/exec"

	"aocitray/backend/platform/proc"
)

func desktopFolders() []string { return nil }

func command(launcher, overlay string) *exec.Cmd {
	return proc.Command(launcher, "--profile", Profile, "--patch", overlay)
}
