package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
)

// verdict is a state with its reason and its next step.
type verdict struct {
	state   state.State
	summary i18n.Message
	problem *fault.Error
	next    state.Action
}

// circumstances is what we know besides aoci's report.
type circumstances struct {
	disk disk
	// settingUp is true while an attach has not got as far as its scan.
	settingUp bool
	// written is true when the index changed while aoci was reading it.
	written        bool
	aociTooOld     bool
	tablesToReview []string
	// databaseUnknown voids aoci's findings on tables: lost grants look like dropped tables.
	databaseUnknown bool
}

var (
	busy       = verdict{state: state.Busy, summary: i18n.M("summary.busy")}
	aligned    = verdict{state: state.Aligned, summary: i18n.M("summary.aligned")}
	unfinished = verdict{state: state.NeedsIndex, summary: i18n.M("summary.setup_unfinished"), next: state.ActionFinishSetup}
)

func broken(problem *fault.Error, next state.Action) verdict {
	return verdict{state: state.Broken, summary: problem.Cause(), problem: problem, next: next}
}

func review(summary i18n.Message, next state.Action) verdict {
	return verdict{state: state.NeedsReview, summary: summary, next: next}
}

func unreachable(err error) verdict {
	problem := fault.From(err)
	next := state.ActionCheck
	switch problem.Code {
	case "folder_missing", "git_not_repository":
		next = state.ActionLocateFolder
	case "git_ownership":
		next = state.ActionTrustFolder
	case "git_missing":
		next = state.ActionGetGit
	case "aoci_not_installed", "aoci_missing", "aoci_replaced", "aoci_wont_start", "aoci_too_old":
		next = state.ActionRepairAoci
	}
	return verdict{state: state.Unreachable, summary: problem.Cause(), problem: problem, next: next}
}

// judge maps aoci's answer to one of our states.
func judge(report aoci.CheckReport, err error, c circumstances) verdict {
	var v verdict
	switch {
	case err != nil:
		v = judgeFailure(err, c)
	case report.Governance == nil:
		v = broken(fault.New("index_legacy"), state.ActionCopyPrompt)
	default:
		v = judgeFindings(report.Governance, c)
	}
	if v.state == state.Broken && c.written {
		return busy
	}
	return v
}

// aoci gives unrelated faults one code, so they are told apart on disk.
func judgeFailure(err error, c circumstances) verdict {
	switch {
	case aoci.Refused(err) == nil:
		return unreachable(err)
	case c.settingUp:
		return unfinished
	case !c.disk.has(aoci.RootFile):
		return broken(fault.New("index_absent"), state.ActionRestoreIndex)
	case c.disk.damaged():
		return broken(fault.Wrap(aoci.Refused(err), "index_damaged"), state.ActionRestoreIndex)
	}
	return unreachable(err)
}

// judgeFindings goes from the worst state to the best. "blocked" covers routine and broken
// states alike, so the findings decide.
func judgeFindings(g *aoci.Governance, c circumstances) verdict {
	drift := driftOf(g, c.databaseUnknown)
	switch {
	case g.Has("managed_scope_invalid"), g.Has("code_drift_unavailable"):
		return unreachable(fault.New("files_unreadable"))
	case g.RecoveryPending:
		return busy
	case g.Has("baseline_missing") && c.disk.entries() == 0:
		return unfinished
	case g.Has("baseline_missing"):
		return broken(fault.New("baseline_missing"), state.ActionRestoreIndex)
	case c.aociTooOld:
		return unreachable(fault.New("aoci_too_old"))
	case g.Has("code_volume_unbaselined"), g.Has("database_volume_unbaselined"),
		g.Has("scope_change_required") && c.disk.config().Scope == nil:
		return broken(fault.New("index_damaged"), state.ActionRestoreIndex)
	case g.Has("scope_change_required"):
		return review(i18n.M("summary.scope_changed"), state.ActionReviewScope)
	case len(c.tablesToReview) > 0:
		return review(i18n.M("summary.tables_changed", "count", len(c.tablesToReview), "tables", someOf(c.tablesToReview)), state.ActionReviewDatabase)
	case g.Result == "aligned":
		return aligned
	case g.Has("observed_pending"):
		return review(i18n.M("summary.tests_changed", "count", testsOf(g).Total()), state.ActionReviewTests)
	case g.Has("cognition_budget_exceeded"):
		return review(i18n.M("summary.over_budget"), state.ActionCopyPrompt)
	case !c.databaseUnknown && (g.Result == "evidence_required" || g.Has("database_evidence_baseline_stale")):
		return review(i18n.M("summary.database_unreviewed"), state.ActionReviewDatabase)
	case awaitsFirstEntries(g):
		return verdict{state: state.NeedsIndex, next: state.ActionBuildIndex,
			summary: i18n.M("summary.needs_index", "entries", g.CodeEntryCount, "files", g.CodeSourceCount)}
	case drift.Total() > 0:
		return drifted(drift, len(g.CodeDrift.Orphan) == drift.Total())
	case c.databaseUnknown && onlyDatabaseFindings(g):
		return verdict{state: state.Aligned, summary: i18n.M("summary.code_aligned")}
	}
	return unreachable(fault.Wrap(errors.New(g.Result+": "+someOf(findingCodes(g))), "aoci_not_understood", "command", "check"))
}

func drifted(drift state.Drift, onlyDeletions bool) verdict {
	v := verdict{state: state.Drifted, next: state.ActionUpdateIndex, summary: i18n.M("summary.drifted",
		"count", drift.Total(), "added", drift.AddedTotal, "changed", drift.ChangedTotal, "removed", drift.RemovedTotal)}
	if slices.ContainsFunc(allPaths(drift), state.IsTable) {
		v.summary.Key = "summary.drifted_with_tables"
	}
	if onlyDeletions {
		v.next = state.ActionRemoveOrphans
	}
	return v
}

// awaitsFirstEntries is true while a file that was there at the scan has no entry.
func awaitsFirstEntries(g *aoci.Governance) bool {
	return len(g.CodeDrift.Missing) > len(addedFiles(g)) || g.CodeEntryCount == 0 && len(g.CodeDrift.Missing) > 0
}

func addedFiles(g *aoci.Governance) []string {
	added, _ := split(g.CodeDrift.Unbaselined, g.CodeDrift.Missing)
	return added
}

// split divides list into what is in other and what is not.
func split(list, other []string) (in, notIn []string) {
	set := make(map[string]bool, len(other))
	for _, item := range other {
		set[item] = true
	}
	for _, item := range list {
		if set[item] {
			in = append(in, item)
		} else {
			notIn = append(notIn, item)
		}
	}
	return in, notIn
}

func driftOf(g *aoci.Governance, withoutTables bool) state.Drift {
	if g.Result == "aligned" {
		return newDrift(nil, nil, nil)
	}
	// A file with an entry that the baseline has never seen needs that entry confirmed.
	added, unconfirmed := split(g.CodeDrift.Unbaselined, g.CodeDrift.Missing)
	changed, removed := slices.Concat(g.CodeDrift.Stale, unconfirmed), slices.Clone(g.CodeDrift.Orphan)
	for _, finding := range g.Findings {
		switch code := finding.Code; {
		case withoutTables:
		case code == "database_cognition_missing":
			added = append(added, finding.Target)
		case code == "database_cognition_stale", code == "database_cognition_unbaselined":
			changed = append(changed, finding.Target)
		case code == "database_cognition_orphan":
			removed = append(removed, finding.Target)
		}
	}
	return newDrift(added, changed, removed)
}

func testsOf(g *aoci.Governance) state.Drift {
	return newDrift(g.CodeDrift.ObservedNew, g.CodeDrift.ObservedChanged, g.CodeDrift.ObservedRemoved)
}

func newDrift(added, changed, removed []string) state.Drift {
	tidy := func(list []string) []string {
		return append([]string{}, slices.Compact(slices.Sorted(slices.Values(list)))...)
	}
	d := state.Drift{Added: tidy(added), Changed: tidy(changed), Removed: tidy(removed)}
	d.AddedTotal, d.ChangedTotal, d.RemovedTotal = len(d.Added), len(d.Changed), len(d.Removed)
	return d
}

func findingCodes(g *aoci.Governance) []string {
	codes := []string{}
	for _, finding := range g.Findings {
		if !slices.Contains(codes, finding.Code) {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

func onlyDatabaseFindings(g *aoci.Governance) bool {
	aboutDatabase := false
	for _, code := range findingCodes(g) {
		switch {
		case strings.HasPrefix(code, "database_"), strings.HasPrefix(code, "evidence_"):
			aboutDatabase = true
		case code != "code_skipped" && !strings.HasSuffix(code, "_line_ending_only") && !strings.HasSuffix(code, "_baseline_drift"):
			return false
		}
	}
	return aboutDatabase
}

// someOf names the first few items, for a sentence.
func someOf(items []string) string {
	const few = 5
	if len(items) > few {
		return fmt.Sprintf("%s, … (+%d)", strings.Join(items[:few], ", "), len(items)-few)
	}
	return strings.Join(items, ", ")
}
