// Package scope decides which of a repository's files its index covers.
//
// aoci has the last word on that: it passes over tests, build output and secrets by rules that
// change with its version. On top of those we leave out what the person unticked, generated files,
// files with secrets, and what other DSH plugins keep rewriting. Each becomes a scope rule of aoci's.
//
//   - Surveyor.Survey foretells a new index, and writes nothing in the repository.
//   - Choose adds the rules during the set-up. Before the first scan that is free.
//   - Surveyor.Foresee turns an Adjustment to an existing index into a RuleEdit, and says what it would do.
//   - RuleEdit.Make adds and removes the rules, which aoci must then approve.
//
// To foretell, aoci is run on a scratch copy that has the files' names but not their text (rehearsal.go).
package scope

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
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
	exclude, err := cleanParts(c.Exclude)
	if err != nil {
		return c, err
	}
	include, err := cleanPaths(c.Include)
	return Choices{Exclude: exclude, Include: include}, err
}

// HoldIn reports whether an existing index, which was set up with the earlier choices, already follows these.
func (c Choices) HoldIn(root string, earlier Choices) bool {
	policy, _ := policyAt(root) // The check names a damaged configuration.
	isStillIn := func(name string) bool { return !isLeftOut(policy, name) }
	isNewlyIncluded := func(name string) bool { return !covers(earlier.Include, name) }
	return !slices.ContainsFunc(c.Exclude, isStillIn) && !slices.ContainsFunc(c.Include, isNewlyIncluded)
}

// cleanParts is cleanPaths for a list that must not name the whole repository.
func cleanParts(typed []string) ([]string, error) {
	cleaned, err := cleanPaths(typed)
	if slices.Contains(cleaned, ".") {
		return nil, fault.New("exclude_invalid", "folder", ".")
	}
	return cleaned, err
}

func cleanPaths(typed []string) ([]string, error) {
	cleaned := slices.Clone(typed)
	for i, name := range typed {
		cleaned[i] = filepath.ToSlash(filepath.Clean(name))
		if name == "" || !fs.ValidPath(cleaned[i]) {
			return nil, fault.New("exclude_invalid", "folder", name)
		}
	}
	return lists.SortedSet(cleaned), nil
}

// covers reports whether a file is one of the listed paths, or lies under one.
func covers(list []string, file string) bool {
	return slices.ContainsFunc(list, func(listed string) bool { return index.IsUnder(file, listed) })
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
	private, err := source.Private(ctx, repo.Root)
	if err != nil {
		return err
	}
	unticked := rulesFor(repo.Root, lists.SortedSet(choices.Exclude, private))
	if err := addRules(ctx, repo, newRules(churningFiles, existing), "Rewritten by a DSH plugin after every turn"); err != nil {
		return err
	}
	if err := addRules(ctx, repo, newRules(unticked, existing), "Left out when the project was attached"); err != nil {
		return err
	}
	generated, secret, err := unwantedInScope(ctx, repo)
	if err != nil {
		return err
	}
	generated = slices.DeleteFunc(generated, func(file string) bool { return covers(choices.Include, file) })
	all, err := git.Repo{Root: repo.Root}.Files(ctx)
	if err != nil {
		return err
	}
	if err := addRules(ctx, repo, generatedRules(generated, all), "A lock file, or minified or generated"); err != nil {
		return err
	}
	// No job could ever write their entries, since we never send them.
	return addRules(ctx, repo, rulesFor(repo.Root, secret), "Not to be sent to a model")
}

// unwantedInScope lists the generated and the secret files that aoci would index under the rules so far.
func unwantedInScope(ctx context.Context, repo aoci.Repo) (generated, secret []string, err error) {
	indexed, err := repo.Indexed(ctx)
	if err != nil {
		return nil, nil, err
	}
	tree, err := source.Open(ctx, repo.Root)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range indexed {
		switch kindOf(tree.Read(name)) {
		case generatedFile:
			generated = append(generated, name)
		case secretFile:
			secret = append(secret, name)
		case plainFile, undescribedFile:
		}
	}
	return generated, secret, nil
}

// A kind is what a file means to a new index.
type kind int

const (
	plainFile kind = iota
	generatedFile
	secretFile
	// A picture, or an empty or large file. aoci wants no entry for it, so it needs no rule.
	undescribedFile
)

// kindOf takes what reading a file returned.
func kindOf(file source.File, err error) kind {
	switch {
	case source.Withheld(err) == source.Secret:
		return secretFile
	case err != nil, file.NoEntry:
		return undescribedFile
	case source.Generated(file):
		return generatedFile
	}
	return plainFile
}

func newRules(wanted, existing []aoci.Rule) []aoci.Rule {
	return slices.DeleteFunc(slices.Clone(wanted), func(rule aoci.Rule) bool { return hasRule(existing, rule.ID) })
}

func hasRule(rules []aoci.Rule, id string) bool {
	return slices.ContainsFunc(rules, func(rule aoci.Rule) bool { return rule.ID == id })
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
