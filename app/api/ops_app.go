package api

import (
	"context"
	"time"

	"aocitray/backend/engine"
	"aocitray/backend/link"
)

// Long polling, because a streamed answer hangs in Wails on Windows.
const pollPatience = 20 * time.Second

// PollRequest asks for the next snapshot.
type PollRequest struct {
	// Seen is the revision that the page has. 0 is answered at once.
	Seen int64 `json:"seen"`
}

// View is everything that the window always shows.
type View struct {
	engine.Snapshot
	Revision int64                      `json:"revision"`
	Warnings map[string]engine.Warnings `json:"warnings"`
}

// IDRequest names a task or a notice.
type IDRequest struct {
	ID string `json:"id"`
}

// ShowRequest names a page, or holds a notification's link.
type ShowRequest struct {
	Page string `json:"page"`
}

func init() {
	// Answers when anything has changed, or after a while anyway. Call it again with the new revision.
	register("app.poll", func(ctx context.Context, e *engine.Engine, request PollRequest) (View, error) {
		ctx, cancel := context.WithTimeout(ctx, pollPatience)
		defer cancel()
		revision := e.Revisions.Wait(ctx, request.Seen)
		return View{Snapshot: e.Snapshot(), Revision: revision, Warnings: e.Warnings()}, nil
	})
	register("app.ping", func(context.Context, *engine.Engine, None) (None, error) { return None{}, nil })
	register("app.show", func(_ context.Context, e *engine.Engine, request ShowRequest) (None, error) {
		return None{}, e.Shell.Show(link.Page(request.Page))
	})
	register("app.test_notification", func(_ context.Context, e *engine.Engine, _ None) (None, error) {
		return None{}, e.TestNotification()
	})
	register("app.quit", func(_ context.Context, e *engine.Engine, _ None) (None, error) {
		e.Shell.Quit()
		return None{}, nil
	})
	register("task.cancel", func(_ context.Context, e *engine.Engine, request IDRequest) (None, error) {
		e.Tasks.Cancel(request.ID)
		return None{}, nil
	})
	register("notice.dismiss", func(_ context.Context, e *engine.Engine, request IDRequest) (None, error) {
		return None{}, e.Store.Dismiss(request.ID)
	})
}
