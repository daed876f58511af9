//go:build !windows

package job

import (
	"os/exec"

	"aocitray/backend/platform/proc"
)

func desktopFolders() []string { return nil }

func command(launcher, overlay string, words []string) *exec.Cmd {
	return proc.Command(launcher, append([]string{"--profile", profile, "--patch", overlay}, words...)...)
}
