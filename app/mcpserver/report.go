package mcpserver

import (
	"time"

	"aocitray/backend/resultsize"
	"aocitray/backend/state"
)

// maxPaths in each drift list keep an answer far below the size at which DSH cuts it.
const maxPaths = 30

// report is a project's status as a model reads it.
type report struct {
	Project         string      `json:"project"`
	Root            string      `json:"root"`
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

func newReport(call toolCall, status state.Status) report {
	lang := call.Store.Lang()
	r := report{
		Project: call.Project.Slug, Root: call.Project.Root, State: status.State,
		Summary: lang.Text(status.Summary), Next: lang.T(nextStep(status)),
		Entries: status.Entries, Files: status.Files, Drift: status.Drift.Cut(maxPaths),
		EditsSinceCheck: status.EditsSinceCheck, CheckedAt: status.CheckedAt,
	}
	if status.Problem != nil {
		r.Problem = status.Problem.Text(lang)
	}
	if resultsize.Read(call.Project.Root).TooHigh {
		r.Warning = lang.T("result_size.too_high")
	}
	return r
}

// nextStep names the text that tells an agent what to do, in place of aoci's Guide.
func nextStep(status state.Status) string {
	switch now := status.State; {
	case now == state.Unchecked, now == state.Busy, now == state.Aligned && status.EditsSinceCheck > 0:
		return "gateway.next.check"
	case now == state.Aligned:
		return "gateway.next.nothing"
	case status.Next == state.ActionCopyPrompt:
		return "gateway.next.guide"
	case now == state.Drifted, now == state.NeedsIndex && status.Next != state.ActionFinishSetup:
		return "gateway.next.maintain"
	}
	return "gateway.next.person"
}
