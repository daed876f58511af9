package model

import (
	"os"
	"os/exec"
	"path/filepath"

	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/proc"
)

// findLauncher returns DSH's command line: the one on PATH, else the one inside DSH Desktop.
func findLauncher() (string, error) {
	if path, err := exec.LookPath("dsh"); err == nil {
		return path, nil
	}
	if path := inDesktop("resources", "runtime", "cli", "bin", "dsh.cmd"); path != "" {
		return path, nil
	}
	return "", fault.New("job_no_dsh")
}

func inDesktop(parts ...string) string {
	for _, dir := range desktopFolders() {
		if path := filepath.Join(dir, filepath.Join(parts...)); filepath.IsAbs(path) && paths.Exists(path) {
			return path
		}
	}
	return ""
}

// OpenDSH shows DSH Desktop, or else runs "dsh web" in a terminal, which opens the browser.
func OpenDSH() error {
	home, _ := os.UserHomeDir()
	if app := inDesktop("DeepSeek Harness.exe"); app != "" {
		cmd := proc.Command(app)
		cmd.Dir = home
		if err := cmd.Start(); err != nil {
			return fault.Wrap(err, "job_cannot_open")
		}
		return cmd.Process.Release()
	}
	launcher, err := findLauncher()
	if err != nil {
		return fault.New("job_cannot_open")
	}
	return desktop.Console(home, launcher, "web")
}
