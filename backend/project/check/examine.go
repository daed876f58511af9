package check

import (
	"context"
	"log/slog"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

type examineOptions struct {
	// background lowers aoci's priority.
	background    bool
	withDatabases bool
	// built is true when an earlier check saw the first build finished.
	built bool
}

// examination is all that one check learned.
type examination struct {
	verdict
	facts
	program          aoci.Program
	databaseProblems map[string]*fault.Error
	uncommitted      bool
	landmarks        []string
	// stamp is that of the index's files when aoci began to read them.
	stamp string
}

func (s *Service) examine(ctx context.Context, p store.Project, options examineOptions) examination {
	files := index.At(p.Root)
	found := examination{facts: facts{files: files, settingUp: s.setups.Unfinished(p.Root)}}
	program, err := s.gate.Program(ctx)
	if err == nil {
		// This also finds Git's own faults, which aoci reports without a cause.
		found.uncommitted, err = files.Uncommitted(ctx)
	}
	if err == nil {
		err = files.Readable()
	}
	var conflict index.Conflict
	if err == nil {
		conflict, err = files.Conflict(ctx)
	}
	var kept verdict
	keptAway := false
	if err == nil && !found.settingUp {
		kept, keptAway = keptAwayByGit(ctx, files)
	}
	switch {
	case err != nil:
		found.verdict = unreachable(err)
		return found
	case len(conflict.Index) > 0:
		found.verdict = conflicted(ConflictProblem(conflict))
		return found
	case keptAway:
		found.verdict = kept
		return found
	case s.setups.Discarded(ctx, p.Root):
		found.verdict = unfinished
		return found
	case files.ConfigLost() && found.settingUp:
		found.verdict = unfinished
		return found
	case files.ConfigLost():
		found.verdict = restorable(fault.New("config_lost"))
		return found
	}

	found.program = program
	found.writeStuck = fault.Code(s.gate.Recover(ctx, p.Root)) == fault.WriteInterrupted
	// Every check lets waiting tables in, or a build that an agent finished would look complete without them.
	updateTables := s.databases.JoinTables
	if options.withDatabases {
		updateTables = s.databases.Refresh
	}
	if err := updateTables(ctx, p); err != nil {
		slog.Warn("checking databases", "project", p.Slug, "error", err)
	}
	found.tablesToReview, found.databaseProblems = s.databases.Verdict(p)
	found.databaseUnknown = len(found.databaseProblems) > 0 || s.databases.Abandoned(p)

	repo := program.In(p.Root)
	repo.Background = options.background
	found.stamp = files.Stamp()
	report, err := repo.Check(ctx)
	found.written = files.Stamp() != found.stamp
	if err == nil && report.Governance != nil {
		found.report = *report.Governance
		found.hidden, err = passOverHidden(ctx, p.Root, &found.report)
		found.coverage = coverageOf(found.report, files, program, options.built)
		scopeEdited := found.report.Has("scope_change_required") && !found.report.Has("baseline_missing")
		found.aociTooOld = scopeEdited && hasUnknownSettings(ctx, repo)
	}
	found.legacy = err == nil && report.Governance == nil
	found.verdict = judge(found.facts, err)
	return found
}
