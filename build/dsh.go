package main

import (
	"fmt"
	"os"
	"strings"

	"aocitray/backend/platform/version"
)

const (
	// dshPin holds the package and lock files of the DSH release that the tests run.
	dshPin = "backend/dsh/dshtest/install"
	dshDir = "build/cache/dsh"
	// oldestNodeForDSH is newer than what the window's page needs.
	oldestNodeForDSH = "22.19.0"
)

// prepareDSH installs DSH for the tests. If it cannot, the other tests are still worth running:
// it then returns the variable that has those that need DSH skip with the reason, or fail in CI.
func prepareDSH() (env []string) {
	err := checkNode()
	if err == nil && os.Getenv("AOCI_TRAY_TEST_DSH") == "" {
		err = installDSH()
	}
	if err != nil {
		say("the tests that run DSH will be skipped: %v", err)
		return []string{"AOCI_TRAY_TEST_DSH_PROBLEM=" + err.Error()}
	}
	return nil
}

func checkNode() error {
	printed, err := outputLines(command("node", "--version"))
	if err != nil {
		return err
	}
	have := strings.TrimPrefix(strings.Join(printed, ""), "v")
	if version.Compare(have, oldestNodeForDSH) < 0 {
		return fmt.Errorf("this is Node %s, and DSH needs %s or later (https://nodejs.org)", have, oldestNodeForDSH)
	}
	return nil
}

func installDSH() error {
	return installModules(dshDir, dshPin+"/pnpm-lock.yaml", func() error {
		if err := os.RemoveAll(dshDir); err != nil {
			return err
		}
		if err := os.CopyFS(dshDir, os.DirFS(dshPin)); err != nil {
			return err
		}
		return run(commandIn(dshDir, "npx", "--yes", "pnpm@10.34.11", "install",
			"--frozen-lockfile", "--ignore-scripts", "--reporter=append-only", "--loglevel=warn"))
	})
}
