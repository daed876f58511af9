// Package aoci is a typed client of the aoci program. It knows how aoci is called and what
// it answers, and holds none of our rules. Unknown fields in answers are passed over.
package aoci

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/proc"
)

// Program is an aoci executable that the caller trusts.
type Program struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	SHA256  string `json:"sha256"`
}

// Repo runs a program in one repository.
type Repo struct {
	Program Program
	// Root must be the Git top level: aoci takes it literally.
	Root string
	// Env is added to the environment of these calls only.
	Env        []string
	Background bool
}

// In returns the program bound to a repository.
func (p Program) In(root string) Repo { return Repo{Program: p, Root: root} }

// Refusal is aoci's error envelope. It is the cause of the fault "aoci_refused".
type Refusal struct {
	Exit    int             `json:"exit_code"`
	Code    string          `json:"error_code"`
	Message string          `json:"message"`
	Details json.RawMessage `json:"details"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// Refused returns aoci's own refusal inside err, or nil.
func Refused(err error) *Refusal {
	refusal, _ := errors.AsType[*Refusal](err)
	return refusal
}

var versionLine = lazy.Regexp(`^aoci version v?(\S+)`)

// VersionOf asks an executable for its version: the only self-test that needs no repository.
func VersionOf(ctx context.Context, path string) (string, error) {
	result, err := run(ctx, proc.Spec{Path: path, Args: []string{"--version"}})
	if err != nil {
		return "", err
	}
	match := versionLine().FindSubmatch(result.Stdout)
	if match == nil {
		return "", notUnderstood("--version", "exit %d: %s", result.Exit, excerpt(result))
	}
	return string(match[1]), nil
}

// Report runs a command and reads its JSON into report. The exit status decides nothing:
// a report of drift and a failure can share one.
func (r Repo) Report(ctx context.Context, report any, args ...string) error {
	result, err := r.call(ctx, args)
	if err == nil && json.Unmarshal(result.Stdout, report) != nil {
		return notUnderstood(commandName(args), "exit %d: %s", result.Exit, excerpt(result))
	}
	return err
}

// Do runs a command that changes the repository and prints prose. Once begun it is left to
// finish even if ctx ends, because a write that is cut short can block the repository.
func (r Repo) Do(ctx context.Context, args ...string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.DoInScratch(context.WithoutCancel(ctx), args...)
}

// DoInScratch runs a command that ends as soon as ctx does. That may leave a write half done, so
// it is only for a repository that will be thrown away.
func (r Repo) DoInScratch(ctx context.Context, args ...string) error {
	result, err := r.call(ctx, args)
	if err == nil && result.Exit != 0 {
		return refusedFault(commandName(args), &Refusal{Exit: result.Exit, Message: excerpt(result)})
	}
	return err
}

func (r Repo) call(ctx context.Context, args []string) (proc.Result, error) {
	result, err := run(ctx, proc.Spec{
		Path: r.Program.Path, Args: slices.Concat([]string{"--repo", r.Root}, args, []string{"--json"}),
		Env: r.Env, Background: r.Background,
	})
	if err != nil {
		return result, err
	}
	var envelope struct {
		Refusal
		// A database report carries an error code too.
		SourceStatus string `json:"source_status"`
	}
	if json.Unmarshal(result.Stdout, &envelope) == nil && envelope.Code != "" && envelope.SourceStatus == "" {
		return result, refusedFault(commandName(args), &envelope.Refusal)
	}
	return result, nil
}

func run(ctx context.Context, spec proc.Spec) (proc.Result, error) {
	offerGit()
	result, err := proc.Run(ctx, spec)
	if err != nil && ctx.Err() == nil {
		err = fault.Wrap(err, fault.AociWontStart, "path", spec.Path)
	}
	return result, err
}

// offerGit lets aoci find a Git that is installed but not on PATH: git.Find adds its folder to our
// PATH, which aoci inherits. If there is no Git at all, aoci says so itself.
func offerGit() { _, _ = git.Find() }

func commandName(args []string) string {
	name, _, _ := strings.Cut(strings.Join(args, " "), " --")
	return name
}

func refusedFault(command string, cause error) error {
	return fault.Wrap(cause, "aoci_refused", "command", command)
}

// notUnderstood is the fault for an answer in a shape that we do not know. The text goes into its details.
func notUnderstood(command, format string, args ...any) error {
	return fault.Wrap(fmt.Errorf(format, args...), "aoci_not_understood", "command", command)
}

func excerpt(result proc.Result) string {
	return strings.TrimSpace(fmt.Sprintf("%.400s %.400s", result.Stderr, result.Stdout))
}
