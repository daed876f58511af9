package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// What the window links against on Linux, by Debian's names.
var toolkitPackages = []string{"gcc", "pkg-config", "libgtk-3-dev", "libwebkit2gtk-4.1-dev"}

func hasToolkit() bool {
	if runtime.GOOS == "windows" {
		return true
	}
	return exec.Command("pkg-config", "--exists", "gtk+-3.0", "webkit2gtk-4.1").Run() == nil
}

func installToolkit() error {
	if !installed("apt-get") {
		return errors.New("apt-get is not here")
	}
	say("installing %s", toolkitPackages)
	install := append([]string{"install", "-qy", "--no-install-recommends"}, toolkitPackages...)
	return run(aptGet("update", "-q"), aptGet(install...))
}

func aptGet(args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		return command("apt-get", args...)
	}
	return command("sudo", append([]string{"apt-get"}, args...)...)
}

// installModules runs install, unless dir/node_modules came from the lock file as it is now.
func installModules(dir, lockFile string, install func() error) error {
	lock, err := os.ReadFile(lockFile)
	if err != nil {
		return err
	}
	stamp := filepath.Join(dir, "node_modules", ".installed-from")
	installedFrom, _ := os.ReadFile(stamp)
	if bytes.Equal(installedFrom, lock) {
		return nil
	}
	say("installing the npm packages of %s", dir)
	if err := install(); err != nil {
		return err
	}
	return os.WriteFile(stamp, lock, 0o644)
}

// frontend runs npm scripts of the window's page.
func frontend(scripts ...string) error {
	err := installModules("frontend", "frontend/package-lock.json", func() error {
		return run(commandIn("frontend", "npm", "ci", "--no-audit", "--no-fund"))
	})
	if err != nil {
		return err
	}
	for _, script := range scripts {
		if err := run(commandIn("frontend", "npm", "run", "--silent", script)); err != nil {
			return err
		}
	}
	return nil
}
