package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// What the tray and the window link against on Linux, by Debian's names.
var toolkitPackages = []string{"gcc", "pkg-config", "libgtk-3-dev", "libwebkit2gtk-4.1-dev", "libayatana-appindicator3-dev"}

func hasToolkit() bool {
	return runtime.GOOS == "windows" || exec.Command("pkg-config", "--exists", "gtk+-3.0", "webkit2gtk-4.1", "ayatana-appindicator3-0.1").Run() == nil
}

func installToolkit() error {
	if !installed("apt-get") {
		return errors.New("apt-get is not here")
	}
	say("installing %s", toolkitPackages)
	apt := func(args ...string) *exec.Cmd {
		if os.Geteuid() == 0 {
			return command("apt-get", args...)
		}
		return command("sudo", append([]string{"apt-get"}, args...)...)
	}
	return run(apt("update", "-q"), apt(append([]string{"install", "-qy", "--no-install-recommends"}, toolkitPackages...)...))
}

// installModules runs install, unless dir/node_modules came from the lock file as it is now.
func installModules(dir, lockFile string, install func() error) error {
	lock, err := os.ReadFile(lockFile)
	if err != nil {
		return err
	}
	stamp := filepath.Join(dir, "node_modules", ".installed-from")
	if previous, _ := os.ReadFile(stamp); bytes.Equal(previous, lock) {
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
	for _, script := range scripts {
		if err == nil {
			err = run(commandIn("frontend", "npm", "run", "--silent", script))
		}
	}
	return err
}

func installDSH() error {
	const pinned, dir = "backend/dsh/dshtest/install", "build/cache/dsh"
	return installModules(dir, pinned+"/pnpm-lock.yaml", func() error {
		if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(pinned))); err != nil {
			return err
		}
		return run(commandIn(dir, "npx", "--yes", "pnpm@10.34.11", "install", "--frozen-lockfile", "--ignore-scripts", "--reporter=append-only", "--loglevel=warn"))
	})
}
