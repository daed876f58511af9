package engine

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"aocitray/backend/agents"
	"aocitray/backend/aoci"
	"aocitray/backend/brief"
	"aocitray/backend/database"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/fault"
	"aocitray/backend/gateway"
	"aocitray/backend/index"
	"aocitray/backend/platform/self"
	"aocitray/backend/project/check"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// aociSource gives the gateway's aoci. The agents' tools run that one and not the engine's,
// because it goes on working after a newer AOCI Tray has taken the data folder over.
type aociSource = func(context.Context) (aoci.Program, error)

// Each file carries its chain of relations, and the answer must stay well within DSH's limit.
const impactBytes = 40_000

// AgentStatus is the last known state, and how to run aoci itself.
type AgentStatus struct {
	AgentReport
	Reading store.Reading `json:"reading"`
	Aoci    struct {
		Version string `json:"version,omitempty"`
		// Command is the program and its first arguments; aoci's own command goes after them.
		Command []string `json:"command,omitempty"`
		Problem string   `json:"problem,omitempty"`
	} `json:"aoci"`
}

// StatusForAgent answers at once, with no check.
func (e *Engine) StatusForAgent(ctx context.Context, p store.Project, installed aociSource) AgentStatus {
	answer := AgentStatus{AgentReport: e.reportForAgent(p, e.StatusFor(p)), Reading: p.ChosenReading()}
	program, err := installed(ctx)
	if err != nil {
		answer.Aoci.Problem = fault.From(err).Text(e.Store.Lang())
		return answer
	}
	answer.Aoci.Version = program.Version
	answer.Aoci.Command = []string{program.Path, "--repo", p.Root}
	return answer
}

// CheckForAgent checks a project now, in place of the check that the agent's writes would bring.
func (e *Engine) CheckForAgent(ctx context.Context, p store.Project, g *gateway.Gateway) (AgentReport, error) {
	failed := g.Checking(p)
	status, err := e.Checks.Check(ctx, p, store.TriggerAgent)
	if err != nil {
		failed()
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not store a check", "project", p.Slug, "error", err)
		status, err = e.checkUnrecorded(ctx, p, g.Program)
	}
	if err != nil {
		return AgentReport{}, err
	}
	return e.reportForAgent(p, status), nil
}

// ImpactForAgent lists what a change to a table reaches, cut to a size that DSH passes on whole.
func (e *Engine) ImpactForAgent(ctx context.Context, p store.Project, table string, installed aociSource) (database.Impact, error) {
	impact, err := database.New(e.Store, installed).Impact(ctx, p, table)
	return impact.Within(impactBytes), err
}

// CheckAfterUpdate checks a project whose index an agent has just written, unless it is paused by now.
func (e *Engine) CheckAfterUpdate(ctx context.Context, slug string) error {
	p, err := e.Store.Project(slug)
	if err != nil || p.Paused {
		return err
	}
	_, err = e.Checks.Check(ctx, p, store.TriggerAgent)
	return err
}

// checkUnrecorded is a check that writes to a scratch data folder. It is for an agent that needs
// its verdict where ours is closed to it: by DSH's sandbox, or by a newer AOCI Tray.
func (e *Engine) checkUnrecorded(ctx context.Context, p store.Project, program aociSource) (state.Status, error) {
	dir, err := os.MkdirTemp("", "aoci-tray-check-")
	if err != nil {
		return state.Status{}, err
	}
	defer os.RemoveAll(dir)
	scratch := store.Open(dir)
	// The last status tells whether the first build has finished. Without it, the check can still judge.
	last, _ := e.Store.Status(p.Slug)
	err = scratch.UpdateStatus(p.Slug, func(status *state.Status) { *status = last })
	if err != nil {
		return state.Status{}, err
	}
	return check.New(scratch, index.NewGate(scratch, program), e.Databases).Check(ctx, p, store.TriggerAgent)
}

// Brief gives a project, or one of its folders, in brief.
func (e *Engine) Brief(ctx context.Context, p store.Project, folder string) (string, error) {
	return e.Briefs.Brief(ctx, brief.Request{Project: p, Status: e.StatusFor(p), Folder: folder})
}

// Snippets says how each agent other than DSH starts this installation's gateway.
func (e *Engine) Snippets() ([]agents.Snippet, error) {
	settings, settingsErr := e.Store.Settings.Read()
	dataDir, err := filepath.Abs(e.Store.Dir)
	return agents.Snippets(agents.Launch{
		Program: self.Resident(), Env: map[string]string{rows.HomeVariable: dataDir},
		ToolSeconds: settings.DSH.ToolTimeoutSeconds,
	}), cmp.Or(settingsErr, err)
}
