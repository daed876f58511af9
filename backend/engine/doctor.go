package engine

import (
	"context"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/dsh/bridge"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/resultsize"
)

// Tool is a program that we depend on, as it answered just now.
type Tool struct {
	Path    string       `json:"path"`
	Version string       `json:"version"`
	Problem *fault.Error `json:"problem,omitempty"`
}

// Machine is what the guide looks for.
type Machine struct {
	Git   Tool            `json:"git"`
	Homes []discover.Home `json:"homes"`
	// Workspaces and Importable are folders to offer for attaching.
	Workspaces []dsh.Workspace `json:"workspaces"`
	Importable []dsh.Candidate `json:"importable"`
}

// Survey looks for Git and DSH afresh, so that one installed a moment ago is found.
func (e *Engine) Survey(ctx context.Context) Machine {
	return Machine{Git: gitTool(ctx), Homes: e.DSH.Homes(), Workspaces: e.DSH.Workspaces(), Importable: e.DSH.Importable()}
}

func gitTool(ctx context.Context) Tool {
	path, err := git.Find()
	if err != nil {
		return Tool{Problem: fault.From(err)}
	}
	version, err := git.Repo{}.Run(ctx, "--version")
	return Tool{Path: path, Version: strings.TrimPrefix(strings.TrimSpace(string(version)), "git version "), Problem: fault.From(err)}
}

// ProjectDiagnosis says whether DSH can use a project.
type ProjectDiagnosis struct {
	Slug            string                `json:"slug"`
	Name            string                `json:"name"`
	Connections     []diagnose.Connection `json:"connections"`
	ResultsTooLarge bool                  `json:"results_too_large"`
}

// Diagnosis covers Git, aoci, DSH and the rows.
type Diagnosis struct {
	// OK is true when nothing in it calls for a repair.
	OK       bool               `json:"ok"`
	DataDir  string             `json:"data_dir"`
	Git      Tool               `json:"git"`
	Aoci     Tool               `json:"aoci"`
	Homes    []discover.Home    `json:"homes"`
	Bridge   bridge.Report      `json:"bridge"`
	Projects []ProjectDiagnosis `json:"projects"`
}

// Diagnose runs Git and aoci, reads DSH's files, and starts each server as its row says. It changes nothing.
func (e *Engine) Diagnose(ctx context.Context) (Diagnosis, error) {
	d := Diagnosis{
		DataDir: e.Store.Dir, Git: gitTool(ctx), Aoci: Tool{Path: e.Release.Recorded().Path},
		Homes: e.DSH.Homes(), Bridge: e.DSH.Bridge(), Projects: []ProjectDiagnosis{},
	}
	program, err := e.Release.Program(ctx)
	if err == nil {
		d.Aoci.Version, err = aoci.VersionOf(ctx, program.Path)
	}
	d.Aoci.Problem = fault.From(err)
	d.OK = d.Git.Problem == nil && d.Aoci.Problem == nil

	projects, err := e.Store.Projects.Read()
	connections := e.DSH.Try(ctx, projects.Items, true)
	for _, p := range projects.Items {
		found := ProjectDiagnosis{Slug: p.Slug, Name: p.Name, Connections: connections[p.Slug], ResultsTooLarge: resultsize.Read(p.Root).TooHigh}
		if found.ResultsTooLarge || slices.ContainsFunc(found.Connections, isFailing) {
			d.OK = false
		}
		d.Projects = append(d.Projects, found)
	}
	return d, err
}

func isFailing(c diagnose.Connection) bool { return !c.OK }
