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
	if err != nil {
		found.verdict = unreachable(err)
		return found
	}
	if v, judged := s.judgeWithoutAoci(ctx, p.Root, found.settingUp); judged {
		found.verdict = v
		return found
	}

	found.program = program
	found.writeStuck = fault.Code(s.gate.Recover(ctx, p.Root)) == fault.WriteInterrupted
	if p.InWorktree() {
		// The tables' evidence is not in Git, so no worktree has it.
		found.databaseUnknown = s.databases.HasSources(p) || s.databases.Abandoned(p)
	} else {
		s.updateTables(ctx, p, options.withDatabases)
		found.tablesToReview, found.databaseProblems = s.databases.Verdict(p)
		found.databaseUnknown = len(found.databaseProblems) > 0 || s.databases.Abandoned(p)
	}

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

// updateTables lets waiting tables into the index, also when it does not connect. Otherwise a build
// that an agent has finished would look complete without them.
func (s *Service) updateTables(ctx context.Context, p store.Project, connect bool) {
	update := s.databases.JoinTables
	if connect {
		update = s.databases.Refresh
	}
	if err := update(ctx, p); err != nil {
		slog.Warn("checking databases", "project", p.Slug, "error", err)
	}
}

// judgeWithoutAoci finds the situations in which aoci must not run, or would only report damage.
func (s *Service) judgeWithoutAoci(ctx context.Context, root string, settingUp bool) (v verdict, judged bool) {
	files := index.At(root)
	if err := files.Readable(); err != nil {
		return unreachable(err), true
	}
	conflict, err := files.Conflict(ctx)
	if err != nil {
		return unreachable(err), true
	}
	if problem := ConflictProblem(conflict); problem != nil {
		return conflicted(problem), true
	}
	if !settingUp {
		if cause := files.KeptAway(ctx); cause != nil {
			return keptAwayByGit(cause), true
		}
	}
	switch {
	case s.setups.Discarded(ctx, root), settingUp && files.ConfigLost():
		return unfinished, true
	case files.ConfigLost():
		return restorable(fault.New("config_lost")), true
	}
	return verdict{}, false
}
