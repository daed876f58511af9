package check

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
	"aocitray/backend/state"
)

// aoci sees only the disk, so it takes much of Git's everyday work for damage or for deleted
// files. This file asks Git.

// keptAwayByGit judges an index whose files Git has left off the disk.
func keptAwayByGit(cause *fault.Error) verdict {
	if cause.Code == fault.IndexHidden {
		return unreachable(cause)
	}
	return verdict{state: state.NotOnBranch, summary: i18n.M("summary.not_on_branch", "branch", cause.Args["branch"])}
}

// unlessCommittedBare corrects a verdict of damage where the .aoci folder was never committed.
// No restore can make such an index whole.
func (s *Service) unlessCommittedBare(ctx context.Context, root string, found verdict) verdict {
	if found.next != state.ActionRestoreIndex || found.problem.Code == fault.WriteInterrupted {
		return found
	}
	files := index.At(root)
	if _, bare := files.CommittedBare(ctx); !bare {
		return found
	}
	// Whoever wrote these entries has their baseline in a backup.
	shelf := s.gate.Backups(root)
	for _, backup := range shelf.List() {
		version, _ := shelf.Open(backup.Name)
		if bytes.Equal(version[aoci.CodeFile], files.Bytes(aoci.CodeFile)) {
			return found
		}
	}
	return broken(fault.New("index_bare"), state.ActionAdoptIndex)
}

// passOverHidden takes the files that a sparse checkout hides out of aoci's report, which calls
// them deleted. It returns how many of them have an entry.
func passOverHidden(ctx context.Context, root string, report *aoci.Governance) (int, error) {
	drift := &report.CodeDrift
	if len(drift.Orphan)+len(drift.ObservedRemoved) == 0 {
		return 0, nil
	}
	hidden, err := git.Repo{Root: root}.Hidden(ctx)
	if err != nil || len(hidden) == 0 {
		return 0, err
	}
	deleted := lists.Without(drift.Orphan, hidden)
	hiddenEntries := len(drift.Orphan) - len(deleted)
	report.CodeSourceCount += hiddenEntries
	drift.Orphan = deleted
	drift.ObservedRemoved = lists.Without(drift.ObservedRemoved, hidden)

	testsChanged := len(drift.ObservedNew)+len(drift.ObservedChanged)+len(drift.ObservedRemoved) > 0
	report.Findings = slices.DeleteFunc(report.Findings, func(finding aoci.Finding) bool {
		_, isHidden := slices.BinarySearch(hidden, finding.Target)
		isHiddenFile := finding.Code == "code_orphan" && isHidden
		isOnlyHiddenTests := finding.Code == "observed_pending" && !testsChanged
		return isHiddenFile || isOnlyHiddenTests
	})
	report.Result = resultOfTheRest(*report)
	return hiddenEntries, nil
}

// resultOfTheRest replaces the result "blocked", which the hidden files may have been the only cause of.
func resultOfTheRest(report aoci.Governance) string {
	serious := slices.DeleteFunc(slices.Clone(report.Findings), func(finding aoci.Finding) bool { return isHarmless(finding.Code) })
	aboutEvidence := func(finding aoci.Finding) bool { return strings.Contains(finding.Code, "evidence") }
	switch {
	case len(serious) == 0:
		return "aligned"
	case slices.ContainsFunc(serious, aboutEvidence):
		return "evidence_required"
	}
	return report.Result
}

// landmarksOf returns the repository's first commit and its latest, by which it is known after a move.
// Finding the first can take a second, so one that is known is kept.
func landmarksOf(ctx context.Context, root string, known []string) []string {
	repo := git.Repo{Root: root}
	latest := repo.ID(ctx, "HEAD")
	if latest == "" {
		return known
	}
	if len(known) > 0 {
		return []string{known[0], latest}
	}
	first, _ := repo.FirstCommit(ctx)
	return []string{cmp.Or(first, latest), latest}
}

// ConflictProblem says what stands in the way when aoci's files are in conflict, and is nil when
// they are not. The person's own conflicts come first, because entries are chosen by the files' bytes.
func ConflictProblem(conflict index.Conflict) *fault.Error {
	switch {
	case len(conflict.Index) == 0:
		return nil
	case len(conflict.Others) > 0:
		return fault.New(fault.ConflictsComeFirst, "files", someOf(conflict.Others))
	}
	return fault.New(fault.IndexConflict)
}

// conflicted is a verdict that needs no aoci, which would only call the files damaged.
func conflicted(problem *fault.Error) verdict {
	if problem.Code == fault.ConflictsComeFirst {
		return broken(problem, state.ActionCheck)
	}
	return broken(problem, state.ActionCombine)
}
