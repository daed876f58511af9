package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/state"
)

// verdict is a state with its reason and its next step.
type verdict struct {
	state   state.State
	summary i18n.Message
	problem *fault.Error
	next    state.Action
}

// facts is what a verdict is drawn from.
type facts struct {
	// report is empty when aoci gave none.
	report   aoci.Governance
	coverage coverage
	files    index.Files
	// hidden counts the files with an entry that a sparse checkout keeps off the disk.
	hidden int
	// legacy is true for an index in aoci's old single-file layout.
	legacy bool
	// settingUp is true while an attach has not got as far as its scan.
	settingUp bool
	// written is true when the index changed while aoci was reading it.
	written bool
	// writeStuck is true when an interrupted write could not be finished.
	writeStuck     bool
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

// restorable is damage that putting back a saved version mends.
func restorable(problem *fault.Error) verdict { return broken(problem, state.ActionRestoreIndex) }

func interrupted() verdict { return restorable(fault.New(fault.WriteInterrupted)) }

func review(summary i18n.Message, next state.Action) verdict {
	return verdict{state: state.NeedsReview, summary: summary, next: next}
}

func unreachable(err error) verdict {
	problem := fault.From(err)
	next := state.ActionCheck
	switch problem.Code {
	case fault.FolderMissing, fault.GitNotRepository:
		next = state.ActionLocateFolder
	case fault.GitOwnership:
		next = state.ActionTrustFolder
	case fault.IndexHidden:
		next = state.ActionShowIndex
	case fault.GitMissing:
		next = state.ActionGetGit
	case fault.AociNotInstalled, fault.AociMissing, fault.AociReplaced, fault.AociWontStart, fault.AociTooOld:
		next = state.ActionRepairAoci
	}
	return verdict{state: state.Unreachable, summary: problem.Cause(), problem: problem, next: next}
}

// judge maps aoci's answer, or its failure to give one, to one of our states.
func judge(f facts, failure error) verdict {
	var v verdict
	switch {
	case failure != nil:
		v = judgeFailure(f, failure)
	case f.legacy:
		v = broken(fault.New(fault.IndexLegacy), state.ActionCopyPrompt)
	default:
		v = judgeFindings(f)
	}
	switch {
	case f.writeStuck && v.state != state.Unreachable:
		return interrupted()
	case f.written && v.state == state.Broken:
		// aoci read files from both sides of a write.
		return busy
	}
	return v
}

// judgeFailure tells apart on disk the unrelated faults to which aoci gives one code.
func judgeFailure(f facts, failure error) verdict {
	switch {
	case aoci.Refused(failure) == nil:
		return unreachable(failure)
	case f.settingUp:
		return unfinished
	case !f.files.Has(aoci.RootFile):
		return restorable(fault.New("index_absent"))
	case f.files.Damaged():
		return restorable(fault.Wrap(aoci.Refused(failure), fault.IndexDamaged))
	}
	return unreachable(failure)
}

// judgeFindings goes from the worst state to the best. aoci's result "blocked" covers routine and
// broken states alike, so the findings decide.
func judgeFindings(f facts) verdict {
	report, drift := f.report, f.drift()
	switch {
	case report.Has("managed_scope_invalid"), report.Has("code_drift_unavailable"):
		return unreachable(fault.New("files_unreadable"))
	case report.RecoveryPending:
		return busy
	case report.Has("baseline_missing") && f.files.CountEntries() == 0:
		return unfinished
	case report.Has("baseline_missing"):
		return restorable(fault.New("baseline_missing"))
	case f.aociTooOld:
		return unreachable(fault.New(fault.AociTooOld))
	case report.Has("code_volume_unbaselined"), report.Has("database_volume_unbaselined"):
		return restorable(fault.New(fault.IndexDamaged))
	case report.Has("scope_change_required") && f.configMadeUp():
		return restorable(fault.New(fault.IndexDamaged))
	case report.Has("root_locale_mismatch"):
		return restorable(fault.New("locale_mismatch"))
	case report.Has("scope_change_required"):
		return review(i18n.M("summary.scope_changed"), state.ActionReviewScope)
	case len(f.tablesToReview) > 0:
		summary := i18n.M("summary.tables_changed", "count", len(f.tablesToReview), "tables", someOf(f.tablesToReview))
		return review(summary, state.ActionReviewDatabase)
	case report.Result == "aligned" && f.hidden > 0:
		return verdict{state: state.Aligned, summary: i18n.M("summary.aligned_sparse", "count", f.hidden)}
	case report.Result == "aligned":
		return aligned
	case report.Has("observed_pending"):
		return review(i18n.M("summary.tests_changed", "count", f.tests().Total()), state.ActionReviewTests)
	case report.Has("cognition_budget_exceeded"):
		return overBudget(report.Budget)
	case !f.databaseUnknown && (report.Result == "evidence_required" || report.Has("database_evidence_baseline_stale")):
		return review(i18n.M("summary.database_unreviewed"), state.ActionReviewDatabase)
	case f.coverage.firstBuild:
		summary := i18n.M("summary.needs_index", "entries", report.CodeEntryCount, "files", f.coverage.files)
		return verdict{state: state.NeedsIndex, summary: summary, next: state.ActionBuildIndex}
	case drift.Total() > 0:
		return drifted(drift, len(report.CodeDrift.Orphan) == drift.Total())
	case len(f.coverage.impossible) > 0:
		return review(i18n.M("summary.needs_newer_aoci", "files", someOf(f.coverage.impossible)), state.ActionRepairAoci)
	case f.databaseUnknown && f.onlyDatabaseFindings():
		return verdict{state: state.Aligned, summary: i18n.M("summary.code_aligned")}
	}
	unknown := errors.New(report.Result + ": " + someOf(f.findingCodes()))
	return unreachable(fault.Wrap(unknown, "aoci_not_understood", "command", "check"))
}

// overBudget tells the whole index's limit from that of one entry, which is the only one in later aoci.
func overBudget(budget aoci.Budget) verdict {
	var files []string
	for _, violation := range budget.Violations {
		files = append(files, strings.TrimPrefix(violation.Path, "code:"))
	}
	// The whole index's violation names no file.
	if len(files) == 0 || slices.Contains(files, "") {
		return review(i18n.M("summary.over_budget"), state.ActionChangeScope)
	}
	return review(i18n.M("summary.entries_too_long", "files", someOf(slices.Compact(files))), state.ActionCopyPrompt)
}

func drifted(drift state.Drift, onlyDeletions bool) verdict {
	v := verdict{state: state.Drifted, next: state.ActionUpdateIndex}
	v.summary = i18n.M("summary.drifted",
		"count", drift.Total(), "added", drift.AddedTotal, "changed", drift.ChangedTotal, "removed", drift.RemovedTotal)
	if slices.ContainsFunc(drift.Paths(), state.IsTable) {
		v.summary.Key = "summary.drifted_with_tables"
	}
	if onlyDeletions {
		v.next = state.ActionRemoveOrphans
	}
	return v
}

// configMadeUp finds the default configuration that aoci writes where the real one is lost, as it
// does when DSH runs it directly.
func (f facts) configMadeUp() bool {
	config, _ := f.files.Config()
	return config.Scope == nil
}

func (f facts) findingCodes() []string {
	codes := []string{}
	for _, finding := range f.report.Findings {
		if !slices.Contains(codes, finding.Code) {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

func (f facts) onlyDatabaseFindings() bool {
	serious := slices.DeleteFunc(f.findingCodes(), isHarmless)
	aboutCode := func(code string) bool {
		return !strings.HasPrefix(code, "database_") && !strings.HasPrefix(code, "evidence_")
	}
	return len(serious) > 0 && !slices.ContainsFunc(serious, aboutCode)
}

// isHarmless is true for findings that aoci also lists for an aligned index.
func isHarmless(code string) bool {
	return code == "code_skipped" || code == "code_curation_excluded" ||
		strings.HasSuffix(code, "_line_ending_only") || strings.HasSuffix(code, "_baseline_drift")
}

// someOf names the first few items, for a sentence.
func someOf(items []string) string {
	const few = 5
	if len(items) > few {
		return fmt.Sprintf("%s, … (+%d)", strings.Join(items[:few], ", "), len(items)-few)
	}
	return strings.Join(items, ", ")
}
