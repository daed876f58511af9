// Package scope decides which of a repository's files its index covers.
//
// aoci has the last word on that: it passes over tests, build output and secrets by rules that
// change with its version. On top of those we leave out what the person unticked, lock files and
// generated files, and what other DSH plugins keep rewriting. Each becomes a scope rule of aoci's.
//
//   - Surveyor.Survey foretells a new index, and writes nothing in the repository.
//   - Choose adds the rules during the set-up. Before the first scan that is free.
package scope

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/progress"
	"aocitray/backend/source"
)

// Choices are what the person decided about a new index. Paths start at the top of the repository.
type Choices struct {
	// Exclude lists the folders and files to leave out.
	Exclude []string `json:"exclude,omitempty"`
	// Include lists the generated files to keep after all, or folders that hold them. "." keeps all.
	Include []string `json:"include,omitempty"`
}

// Clean returns the choices with each path spelt as Git spells it, and listed once.
func (c Choices) Clean() (Choices, error) {
	exclude, err := cleanPaths(c.Exclude)
	if err != nil {
		return c, err
	}
	if slices.Contains(exclude, ".") {
		return c, fault.New("exclude_invalid", "folder", ".")
	}
	include, err := cleanPaths(c.Include)
	return Choices{Exclude: exclude, Include: include}, err
}

func cleanPaths(typed []string) ([]string, error) {
	cleaned := slices.Clone(typed)
	for i, name := range typed {
		cleaned[i] = filepath.ToSlash(filepath.Clean(name))
		if name == "" || !fs.ValidPath(cleaned[i]) {
			return nil, fault.New("exclude_invalid", "folder", name)
		}
	}
	slices.Sort(cleaned)
	return slices.Compact(cleaned), nil
}

// covers reports whether a file is one of the listed paths, or lies under one.
func covers(list []string, file string) bool {
	return slices.ContainsFunc(list, func(listed string) bool {
		return listed == "." || listed == file || strings.HasPrefix(file, listed+"/")
	})
}

// Choose gives a repository that has not been scanned yet its scope. It may be repeated.
func Choose(ctx context.Context, repo aoci.Repo, choices Choices) error {
	if err := repo.MakeTestEditsInformational(ctx); err != nil {
		return err
	}
	existing, err := repo.Rules(ctx)
	if err != nil {
		return err
	}
	unticked := rulesFor(repo.Root, choices.Exclude)
	if err := addRules(ctx, repo, newRules(churningFiles, existing), "Rewritten by a DSH plugin after every turn"); err != nil {
		return err
	}
	if err := addRules(ctx, repo, newRules(unticked, existing), "Left out when the project was attached"); err != nil {
		return err
	}
	generated, err := generatedInScope(ctx, repo)
	if err != nil {
		return err
	}
	generated = slices.DeleteFunc(generated, func(file string) bool { return covers(choices.Include, file) })
	return addRules(ctx, repo, rulesFor(repo.Root, generated), "A lock file, or minified or generated")
}

// generatedInScope lists the generated files that aoci would index under the rules so far.
func generatedInScope(ctx context.Context, repo aoci.Repo) ([]string, error) {
	indexed, err := repo.Indexed(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := source.Open(ctx, repo.Root)
	if err != nil {
		return nil, err
	}
	var generated []string
	for _, name := range indexed {
		file, err := tree.Read(name)
		if err == nil && source.Generated(file) {
			generated = append(generated, name)
		}
	}
	return generated, nil
}

func newRules(wanted, existing []aoci.Rule) []aoci.Rule {
	return slices.DeleteFunc(slices.Clone(wanted), func(rule aoci.Rule) bool {
		return slices.ContainsFunc(existing, func(other aoci.Rule) bool { return other.ID == rule.ID })
	})
}

func addRules(ctx context.Context, repo aoci.Repo, rules []aoci.Rule, reason string) error {
	for i, rule := range rules {
		progress.Report(ctx, progress.Update{Step: i18n.M("step.leaving_out"), Done: int64(i), Total: int64(len(rules))})
		if err := repo.Exclude(ctx, rule, reason); err != nil {
			return err
		}
	}
	return nil
}
