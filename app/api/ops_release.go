package api

import (
	"context"
	"encoding/base64"

	"aocitray/backend/archive"
	"aocitray/backend/engine"
	"aocitray/backend/platform/proc"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
	"aocitray/backend/update"
)

// UpdateRequest names the version of AOCI Tray that the person agreed to.
type UpdateRequest struct {
	Version string `json:"version"`
}

func init() {
	// Installs, upgrades (with a version, after showing its notes and release.team_warning) or repairs.
	// Run it as a task. Some faults are questions; repeat the request with the answer added:
	// aoci_trial_failed: anyway. aoci_foreign: replace_foreign. aoci_folder_refused: per_user.
	// The snapshot's problem aoci_replaced has two answers: replace_foreign, or trust_changed.
	// After any download_* or proxy_* fault, offer a proxy, a mirror, and the snapshot's links with a
	// place to drop the two files: SHA256SUMS goes in sums and the other in archive, by path or in base64.
	register("aoci.install", func(ctx context.Context, e *engine.Engine, options release.Options) (engine.Switched, error) {
		return e.Install(ctx, options)
	})
	largeBodies["aoci.install"] = int64(base64.StdEncoding.EncodedLen(archive.MaxSize)) + maxBody
	// Offered while the snapshot's release has a previous version.
	register("aoci.rollback", func(ctx context.Context, e *engine.Engine, _ None) (engine.Switched, error) {
		return e.Rollback(ctx)
	})
	// "Look now". What it finds is in the snapshot's release.newer.
	register("aoci.look", func(ctx context.Context, e *engine.Engine, _ None) (None, error) {
		return None{}, e.Release.Look(ctx)
	})
	// Sends nothing. While enabled is false, show nothing about our own updates.
	register("update.status", func(_ context.Context, e *engine.Engine, _ None) (update.Standing, error) {
		return e.Updater().Status(), nil
	})
	register("update.look", func(ctx context.Context, e *engine.Engine, _ None) (update.Standing, error) {
		err := e.Updater().Look(ctx)
		return e.Updater().Status(), err
	})
	// Run it as a task, after showing the notes. Once the status has an installed version, offer update.restart.
	register("update.apply", func(ctx context.Context, e *engine.Engine, request UpdateRequest) (update.Standing, error) {
		err := e.Updater().Apply(ctx, request.Version)
		return e.Updater().Status(), err
	})
	// Ends this resident as app.quit does, running tasks and the window included, and starts the updated one.
	register("update.restart", func(context.Context, *engine.Engine, None) (None, error) {
		return None{}, proc.Command(self.Resident(), "restart").Start()
	})
}
