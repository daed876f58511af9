package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
)

const binDir = "build/bin"

func runApp() error { return buildAndStart(binDir, host(), nil) }

// buildAndStart runs the app until it quits. With no desktop, it serves the page to a browser.
func buildAndStart(dir string, t target, env []string) error {
	if err := frontend("build"); err != nil {
		return err
	}
	t.headless = !prepareDesktop()
	say("building into %s", dir)
	if err := t.build(dir); err != nil {
		return err
	}
	start := "open"
	if t.headless {
		say("there is no icon or window here: open the link below in a browser")
		start = "serve"
	}
	// Ctrl+C reaches the app too. We ignore it, so that we end only after the app has.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return run(withEnv(command(filepath.Join(dir, t.console()), start), env...))
}

// prepareDesktop reports whether a window can be built and shown here.
// On Linux it installs the libraries that it needs.
func prepareDesktop() bool {
	if runtime.GOOS != "windows" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return false
	}
	if hasToolkit() {
		return true
	}
	if err := installToolkit(); err != nil {
		say("the window needs your system's equivalents of %s (%v)", toolkitPackages, err)
		return false
	}
	return true
}
