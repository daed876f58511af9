package engine

import (
	"context"

	"aocitray/backend/desktop/notify"
	"aocitray/backend/fault"
	"aocitray/backend/job"
	"aocitray/backend/link"
	"aocitray/backend/project"
	"aocitray/backend/store"
)

// Jobs returns the runner of index jobs.
func (e *Engine) Jobs() *job.Runner {
	return &job.Runner{Store: e.Store, DSH: e.DSH, Check: e.Checks.Check, LinesEach: project.LinesEach}
}

// RunJob runs a job in the resident, and tells the desktop how it ended: the window may have
// been closed for hours. A job that was refused at once, or that the person stopped, is no news.
func (e *Engine) RunJob(ctx context.Context, p store.Project, consent job.Consent) (store.Run, error) {
	run, err := e.Jobs().Run(ctx, p, consent)
	if run.ID == "" || ctx.Err() != nil || fault.Code(err) == "job_stopped" {
		return run, err
	}
	lang := e.Store.Lang()
	title, body := "job.ended.done", lang.T("job.done", "count", run.Written)
	if problem := fault.From(err); problem != nil {
		title, body = "job.ended.failed", lang.Text(problem.Cause())+"\n"+lang.Text(problem.Next())
	}
	logFailure("announcing the end of a job", e.Notifier.Send(notify.Notification{
		Title: lang.T(title, "project", p.Name), Body: body, Link: link.To(link.Project(p.Slug)),
	}))
	return run, err
}
