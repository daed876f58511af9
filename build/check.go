package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// The packages whose goroutines share state. The race detector makes the rest too slow to be worth it.
var racePackages = []string{
	"aocitray/backend/store", "aocitray/backend/monitor", "aocitray/backend/gateway", "aocitray/backend/engine",
	"aocitray/backend/desktop/notify", "aocitray/backend/platform/proc", "aocitray/app/resident",
}

const golangciLint = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0"

func test(patterns []string, realTier bool) error {
	if err := frontend("build", "test"); err != nil {
		return err
	}
	_ = os.Unsetenv("AOCI_TRAY_TEST_REAL")
	env := []string{"AOCI_BIN="}
	if realTier {
		aoci, err := realAoci()
		if err != nil {
			return err
		}
		env = []string{"AOCI_BIN=" + aoci, "AOCI_TRAY_TEST_REAL=1"}
	}
	list := withEnv(command("go", append([]string{"list"}, orAll(patterns)...)...), "CGO_ENABLED=0")
	list.Stdout = nil
	listed, err := list.Output()
	if err != nil {
		return err
	}
	var plain, raced []string
	canRace := runtime.GOOS == "linux" && installed("gcc")
	for _, pkg := range strings.Fields(string(listed)) {
		if canRace && slices.Contains(racePackages, pkg) {
			raced = append(raced, pkg)
		} else {
			plain = append(plain, pkg)
		}
	}

	report := newReport(os.Stdout)
	pass := func(packages []string, cgo string, flags ...string) error {
		if len(packages) == 0 {
			return nil
		}
		// Tests run programs that they build, which go's cache of results knows nothing of.
		args := slices.Concat([]string{"test", "-json", "-count=1", "-timeout=60m"}, flags, packages)
		cmd := withEnv(command("go", args...), append(env, "CGO_ENABLED="+cgo)...)
		cmd.Stdout = report
		return cmd.Run()
	}
	// Without cgo no test needs GTK's headers to compile; those that run the icon build it themselves.
	err = errors.Join(pass(plain, "0"), pass(raced, "1", "-race"))
	if !canRace {
		fmt.Println("The race detector was not used: it needs Linux and gcc.")
	}
	if passed := report.finish(); !passed || err != nil {
		return reported{errors.New("tests failed")}
	}
	return nil
}

// realAoci is AOCI_BIN, or else the official release, fetched by our own installer.
func realAoci() (string, error) {
	if path := os.Getenv("AOCI_BIN"); path != "" {
		path, err := exec.LookPath(path)
		if err != nil && !errors.Is(err, exec.ErrDot) {
			return "", fmt.Errorf("AOCI_BIN: %w", err)
		}
		return absolute(path), nil
	}
	dir := absolute("build/cache/aoci")
	say("installing the official aoci into %s", dir)
	install := withEnv(command("go", "run", "./app/aoci-tray", "install"), "CGO_ENABLED=0", "AOCI_TRAY_HOME="+dir+"/data", "AOCI_TRAY_BIN_DIR="+dir)
	return absolute(dir + "/" + host().exe("aoci")), run(install)
}

func bench(patterns []string) error {
	if err := frontend("build"); err != nil {
		return err
	}
	// One package at a time, so that no benchmark disturbs another.
	args := append([]string{"test", "-p=1", "-run=^$", "-bench=.", "-benchtime=1x", "-timeout=2h"}, orAll(patterns)...)
	return run(withEnv(command("go", args...), "CGO_ENABLED=0"))
}

func orAll(patterns []string) []string {
	if len(patterns) == 0 {
		return []string{"./..."}
	}
	return patterns
}

func lint() error {
	linter := "golangci-lint"
	if !installed(linter) {
		say("installing %s", golangciLint)
		if err := run(withEnv(command("go", "install", golangciLint), "GOBIN="+absolute("build/cache/tools"))); err != nil {
			return err
		}
		linter = absolute("build/cache/tools/" + host().exe(linter))
	}
	var failures []error
	for _, system := range []string{"linux", "windows"} {
		say("linting the Go code for %s", system)
		cgo := "0"
		if system == runtime.GOOS && system != "windows" && hasToolkit() {
			cgo = "1"
		}
		failures = append(failures, run(withEnv(command(linter, "run", "--allow-parallel-runners", "./..."), "GOOS="+system, "CGO_ENABLED="+cgo)))
	}
	return errors.Join(append(failures, frontend("lint", "typecheck"))...)
}
