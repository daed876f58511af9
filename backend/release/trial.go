package release

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/digest"
	"aocitray/backend/progress"
)

// An antivirus program can hold up the first start of a new program for a long time.
const stepPatience = 2 * time.Minute

// confirmVersion asks a program for its version, which must be the expected one if there is one.
func confirmVersion(ctx context.Context, program aoci.Program) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, stepPatience)
	defer cancel()
	actual, err := aoci.VersionOf(ctx, program.Path)
	if err == nil && program.Version != "" && actual != program.Version {
		err = fault.New("aoci_wrong_version", "expected", program.Version, "actual", actual)
	}
	return actual, err
}

// confirmInPlace proves that a path holds the program that we mean, and that it starts from there.
func confirmInPlace(ctx context.Context, program aoci.Program) error {
	if !digest.Matches(program.Path, program.SHA256) {
		return fault.New("program_altered", "path", program.Path)
	}
	_, err := confirmVersion(ctx, program)
	return err
}

// trial does with a throw-away project all that we and DSH will do with real ones. It names the step that failed.
func trial(ctx context.Context, program aoci.Program, work string) (failed string, err error) {
	repo := program.In(filepath.Join(work, "sample"))
	if err := makeSample(ctx, repo.Root); err != nil {
		return "", err
	}
	steps := []struct {
		name string
		run  func(context.Context) error
	}{
		// Unlike Init and Scan, these can be cut short, which does a throw-away project no harm.
		{"init", func(ctx context.Context) error { return repo.DoInScratch(ctx, "init", "--locale", "en-US") }},
		{"scan", func(ctx context.Context) error { return repo.DoInScratch(ctx, "scan") }},
		{"check", func(ctx context.Context) error {
			report, err := repo.Check(ctx)
			if err != nil {
				return err
			}
			found := report.Governance
			if found == nil || found.Result == "blocked" || found.CodeSourceCount == 0 {
				return fmt.Errorf("a new project was not found ready for indexing: %+v", found)
			}
			return nil
		}},
		{"mcp", func(ctx context.Context) error {
			_, err := aoci.Handshake(ctx, repo.ServerCommand())
			return err
		}},
	}
	for i, step := range steps {
		progress.Report(ctx, progress.Update{Step: i18n.M("progress.aoci_trial"), Done: int64(i), Total: int64(len(steps))})
		limited, cancel := context.WithTimeout(ctx, stepPatience)
		err := step.run(limited)
		cancel()
		if err != nil {
			return step.name, err
		}
	}
	return "", nil
}

// makeSample makes a one-file project. aoci also takes a plain folder, so it can be installed before Git is.
func makeSample(ctx context.Context, root string) error {
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, "main.go"), []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return err
	}
	err := git.Init(ctx, root)
	if err == nil {
		// What the person has Git ignore everywhere is no fault of this aoci's.
		_, err = git.Repo{Root: root}.Run(ctx, "config", "--file", filepath.Join(root, ".git", "config"), "core.excludesFile", "")
	}
	if fault.Code(err) == fault.GitMissing {
		return nil
	}
	return err
}
