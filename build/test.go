package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
)

// The packages whose goroutines share state. The race detector makes the rest too slow to be worth it.
var racePackages = []string{
	"aocitray/backend/store", "aocitray/backend/monitor", "aocitray/backend/gateway", "aocitray/backend/engine",
	"aocitray/backend/desktop/notify", "aocitray/backend/platform/proc", "aocitray/app/resident",
}

// test runs the window's unit tests and then the Go tests, after installing what they need.
func test(patterns []string, realTier bool) error {
	if err := frontend("build", "test"); err != nil {
		return err
	}
	env, err := tierEnv(realTier)
	if err != nil {
		return err
	}
	env = append(env, prepareDSH()...)
	// All packages of one run share the programs that the first of them builds.
	env = append(env, "AOCI_TRAY_TEST_RUN="+rand.Text())
	plain, raced, err := splitByRace(patterns)
	if err != nil {
		return err
	}

	report := newReport(os.Stdout)
	// Without cgo no test needs GTK's headers to compile; those that run the window build it themselves.
	plainErr := goTest(report, plain, append(env, "CGO_ENABLED=0"))
	racedErr := goTest(report, raced, append(env, "CGO_ENABLED=1"), "-race")
	if !canRace() {
		fmt.Println("The race detector was not used: it needs Linux and gcc.")
	}
	passed := report.finish()
	if !passed || plainErr != nil || racedErr != nil {
		return reported{errors.New("tests failed")}
	}
	return nil
}

// tierEnv tells the tests which tier this is, whatever the person's own environment says.
func tierEnv(realTier bool) ([]string, error) {
	if !realTier {
		return []string{"AOCI_BIN=", "AOCI_TRAY_TEST_REAL="}, nil
	}
	aoci, err := realAoci()
	return []string{"AOCI_BIN=" + aoci, "AOCI_TRAY_TEST_REAL=1"}, err
}

// realAoci is AOCI_BIN, or else the official release, fetched by our own installer.
func realAoci() (string, error) {
	if named := os.Getenv("AOCI_BIN"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil && !errors.Is(err, exec.ErrDot) {
			return "", fmt.Errorf("AOCI_BIN: %w", err)
		}
		return absolute(path), nil
	}
	dir := absolute("build/cache/aoci")
	say("installing the official aoci into %s", dir)
	install := command("go", "run", "./app/aoci-tray", "install")
	err := run(withEnv(install, "CGO_ENABLED=0", "AOCI_TRAY_HOME="+dir+"/data", "AOCI_TRAY_BIN_DIR="+dir))
	return absolute(dir + "/" + host().exe("aoci")), err
}

func canRace() bool { return runtime.GOOS == "linux" && installed("gcc") }

// splitByRace lists the packages that run without the race detector, and those that run with it.
func splitByRace(patterns []string) (plain, raced []string, err error) {
	list := command("go", append([]string{"list"}, orAll(patterns)...)...)
	packages, err := outputLines(withEnv(list, "CGO_ENABLED=0"))
	for _, pkg := range packages {
		if canRace() && slices.Contains(racePackages, pkg) {
			raced = append(raced, pkg)
		} else {
			plain = append(plain, pkg)
		}
	}
	return plain, raced, err
}

func goTest(report *report, packages, env []string, flags ...string) error {
	if len(packages) == 0 {
		return nil
	}
	// Results are never cached, because tests run programs that go's cache knows nothing of.
	// Vetting is left to the lint task, which does it for both systems.
	args := slices.Concat([]string{"test", "-json", "-count=1", "-vet=off", "-timeout=60m"}, flags, packages)
	cmd := withEnv(command("go", args...), env...)
	cmd.Stdout = report
	return cmd.Run()
}

func bench(patterns []string) error {
	if err := frontend("build"); err != nil {
		return err
	}
	// One package at a time, so that no benchmark disturbs another.
	args := append([]string{"test", "-p=1", "-run=^$", "-bench=.", "-benchtime=1x", "-timeout=2h"}, orAll(patterns)...)
	return run(withEnv(command("go", args...), append(prepareDSH(), "CGO_ENABLED=0")...))
}

func orAll(patterns []string) []string {
	if len(patterns) == 0 {
		return []string{"./..."}
	}
	return patterns
}
