package main

import "errors"

const golangciLint = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0"

// lint runs every check, even after one has failed.
func lint() error {
	linter, err := findLinter()
	if err != nil {
		return err
	}
	return errors.Join(lintGo(linter, "linux"), lintGo(linter, "windows"), frontend("lint", "typecheck"))
}

// findLinter compiles golangci-lint if it is not on PATH.
func findLinter() (string, error) {
	const name, dir = "golangci-lint", "build/cache/tools"
	if installed(name) {
		return name, nil
	}
	say("installing %s", golangciLint)
	err := run(withEnv(command("go", "install", golangciLint), "GOBIN="+absolute(dir)))
	return absolute(dir + "/" + host().exe(name)), err
}

func lintGo(linter, system string) error {
	say("linting the Go code for %s", system)
	cmd := command(linter, "run", "--allow-parallel-runners", "./...")
	// The linter's usual cache is shared by all checkouts, and reports another one's files as ours.
	cache := absolute("build/cache/lint")
	return run(withEnv(cmd, "GOOS="+system, "CGO_ENABLED=0", "GOLANGCI_LINT_CACHE="+cache))
}
