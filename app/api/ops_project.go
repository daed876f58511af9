package api

import (
	"bytes"
	"context"

	"aocitray/backend/desktop"
	"aocitray/backend/dsh"
	"aocitray/backend/engine"
	"aocitray/backend/project/attach"
	"aocitray/backend/project/history"
	"aocitray/backend/store"
)

// PathRequest names a folder.
type PathRequest struct {
	Path string `json:"path"`
}

// AddRequest lists the folders to add.
type AddRequest struct {
	Choices []engine.ChosenFolder `json:"choices"`
}

// DetachRequest removes a project. UndoSetup needs ProjectDetail.CanUndoSetup.
type DetachRequest struct {
	ProjectRef
	UndoSetup bool `json:"undo_setup"`
}

// ConfigureRequest changes a project's preferences.
type ConfigureRequest struct {
	ProjectRef
	attach.Preferences
}

func init() {
	// Writes nothing. The faults git_not_repository and git_ownership are answered with
	// folder.start_tracking and folder.trust, after which the preview is asked for again.
	register("project.preview", func(ctx context.Context, e *engine.Engine, request attach.Request) (engine.Preview, error) {
		return e.Preview(ctx, request)
	})
	// The answer to the faults folder_of_repositories and git_not_repository: what to offer instead.
	register("folder.repositories", func(_ context.Context, _ *engine.Engine, request PathRequest) ([]string, error) {
		return attach.RepositoriesIn(request.Path), nil
	})
	// One task for all the folders, so that closing the window drops none of them.
	register("project.add", func(ctx context.Context, e *engine.Engine, request AddRequest) (engine.Additions, error) {
		return e.Add(ctx, request.Choices), nil
	})
	// The next step "finish_setup", with the project's root as the path.
	register("project.attach", func(ctx context.Context, e *engine.Engine, request attach.Request) (attach.Attached, error) {
		return e.Projects.Attach(ctx, request)
	})
	register("folder.start_tracking", func(ctx context.Context, _ *engine.Engine, request PathRequest) (None, error) {
		return None{}, attach.StartTracking(ctx, request.Path)
	})
	// Changes the person's Git configuration, so ask first.
	register("folder.trust", func(ctx context.Context, e *engine.Engine, request PathRequest) (None, error) {
		return None{}, e.Projects.Trust(ctx, request.Path)
	})
	register("project.detach", func(ctx context.Context, e *engine.Engine, request DetachRequest) (dsh.Report, error) {
		return e.Detach(ctx, request.Project, request.UndoSetup)
	})
	// An empty project checks them all.
	register("project.check", func(ctx context.Context, e *engine.Engine, request ProjectRef) (engine.Overview, error) {
		return e.Check(ctx, request.Project)
	})
	registerForProject("project.configure", func(ctx context.Context, e *engine.Engine, p store.Project, request ConfigureRequest) (dsh.Report, error) {
		return e.Projects.Configure(ctx, p, request.Preferences)
	})
	registerForProject("project.detail", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.ProjectDetail, error) {
		return e.ProjectDetail(ctx, p)
	})
	registerForProject("project.reading", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (engine.ReadingChoice, error) {
		return e.ReadingChoice(ctx, p)
	})
	registerForProject("project.changes", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (history.FileChanges, error) {
		return e.History.Changes(p)
	})
	// Only runs of the kind "check" have evidence.
	registerForProject("project.evidence", func(_ context.Context, e *engine.Engine, p store.Project, request RunRequest) (history.Evidence, error) {
		return e.History.Evidence(p, request.RunID)
	})
	registerForProject("project.export_evidence", func(_ context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (SavedFile, error) {
		var archive bytes.Buffer
		if err := e.History.Export(p, &archive); err != nil {
			return SavedFile{}, err
		}
		return saveDownload("aoci-evidence-"+p.Slug, ".zip", archive.Bytes())
	})
	// Opens aoci's own panel in the browser. Its link never reaches the window.
	registerForProject("panel.open", func(ctx context.Context, e *engine.Engine, p store.Project, _ ProjectRef) (None, error) {
		return None{}, e.Panels.Open(ctx, p, desktop.Open)
	})
	registerForProject("project.open_folder", func(_ context.Context, _ *engine.Engine, p store.Project, _ ProjectRef) (None, error) {
		return None{}, desktop.Open(p.Root)
	})
}
