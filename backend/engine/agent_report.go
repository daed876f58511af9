package engine

import (
	"time"

	"aocitray/backend/resultsize"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// pathsForAgent in each drift list keep an answer far below the size at which DSH cuts it.
const pathsForAgent = 30

// AgentReport is a project's status as a model reads it.
type AgentReport struct {
	// Project is what to pass to the next tool: the slug, or a worktree's path.
	Project         string      `json:"project"`
	Root            string      `json:"root"`
	WorktreeOf      string      `json:"worktree_of,omitempty"`
	State           state.State `json:"state"`
	Summary         string      `json:"summary"`
	Problem         string      `json:"problem,omitempty"`
	Next            string      `json:"next"`
	Warning         string      `json:"warning,omitempty"`
	Entries         int         `json:"entries"`
	Files           int         `json:"files"`
	Drift           state.Drift `json:"drift"`
	EditsSinceCheck int         `json:"edits_since_check"`
	CheckedAt       time.Time   `json:"checked_at,omitzero"`
}

func (e *Engine) reportForAgent(p store.Project, status state.Status) AgentReport {
	lang := e.Store.Lang()
	report := AgentReport{
		Project: p.NameForTools(), Root: p.Root, WorktreeOf: p.MainRoot,
		State: status.State, Summary: lang.Text(status.Summary), Next: lang.T(agentsNextStep(p, status)),
		Entries: status.Entries, Files: status.Files, Drift: status.Drift.Cut(pathsForAgent),
		EditsSinceCheck: status.EditsSinceCheck, CheckedAt: status.CheckedAt,
	}
	if status.Problem != nil {
		report.Problem = status.Problem.Text(lang)
	}
	if resultsize.Read(p.Root).TooHigh {
		report.Warning = lang.T("result_size.too_high")
	}
	return report
}

// agentsNextStep names the text that tells an agent what to do, in place of aoci's Guide.
func agentsNextStep(p store.Project, status state.Status) string {
	switch now := status.State; {
	case now == state.Unchecked, now == state.Busy, now == state.Aligned && status.EditsSinceCheck > 0:
		return "gateway.next.check"
	case now == state.Aligned:
		return "gateway.next.nothing"
	case status.Next == state.ActionCopyPrompt:
		return "gateway.next.guide"
	case now == state.Drifted, now == state.NeedsIndex && status.Next != state.ActionFinishSetup:
		return "gateway.next.maintain"
	case p.InWorktree():
		return "gateway.next.person_in_worktree"
	}
	return "gateway.next.person"
}
