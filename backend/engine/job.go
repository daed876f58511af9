package engine

import (
	"context"

	"aocitray/backend/author"
	"aocitray/backend/desktop/notify"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/link"
	"aocitray/backend/store"
)

// startModel starts DSH with the account of the first home that the person chose.
func (e *Engine) startModel(ctx context.Context) (author.Model, model.Account, error) {
	options := e.launchOptions()
	relay, err := model.Start(ctx, options)
	if err != nil {
		return nil, model.Account{}, err
	}
	logFailure("noting DSH's model", model.Remember(e.Store, options, relay.Account.Choice))
	return relay, relay.Account, nil
}

// RunJob runs a job in the resident, and tells the desktop how it ended: the window may have
// been closed for hours. A job that was refused at once, or that the person stopped, is no news,
// and neither is a trial, for which they wait.
func (e *Engine) RunJob(ctx context.Context, p store.Project, consent author.Consent) (author.Result, error) {
	run, err := e.Jobs.Run(ctx, p, consent)
	if run.ID == "" || consent.Limit > 0 || ctx.Err() != nil || fault.Code(err) == fault.JobStopped {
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

// Models asks DSH which models jobs can use.
func (e *Engine) Models(ctx context.Context) ([]model.ListedModel, error) {
	return model.List(ctx, e.launchOptions())
}

// expectedModel is the model for jobs, told without starting DSH.
func (e *Engine) expectedModel() model.Choice { return model.Expected(e.Store, e.modelOptions()) }

// modelOptions name the first home that the person chose, and their model for jobs.
func (e *Engine) modelOptions() model.Options {
	settings, _ := e.Store.Settings.Read()
	return model.Options{Home: e.DSH.ChosenHomes()[0], Wanted: settings.Jobs.Model}
}

// launchOptions add what it takes to start DSH.
func (e *Engine) launchOptions() model.Options {
	options := e.modelOptions()
	options.DisabledRows = e.DSH.ToolRowIDs(options.Home, model.Profile)
	options.DisabledPlugins = e.DSH.MCPPluginsWithoutID(options.Home, model.Profile)
	options.Scratch = e.Store.Path(store.JobsFolder)
	return options
}
