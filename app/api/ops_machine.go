package api

import (
	"context"
	"encoding/json"

	"aocitray/backend/desktop"
	"aocitray/backend/desktop/autostart"
	"aocitray/backend/dsh"
	"aocitray/backend/engine"
	"aocitray/backend/store"
)

// WithdrawRequest chooses between a clean machine and rows that work without us.
type WithdrawRequest struct {
	KeepDirect bool `json:"keep_direct"`
}

// Switch is a setting that the system holds.
type Switch struct {
	On bool `json:"on"`
}

func init() {
	// Takes any part of the settings, such as {"monitor": {"paused": true}}.
	register("settings.change", func(ctx context.Context, e *engine.Engine, patch json.RawMessage) (dsh.Report, error) {
		return e.ChangeSettings(ctx, patch)
	})
	// The person can also turn it off in the system's own settings, so ask here rather than trust ours.
	register("settings.starts_at_login", func(context.Context, *engine.Engine, None) (Switch, error) {
		return Switch{On: autostart.Enabled()}, nil
	})
	// Ask again every few seconds while Git or DSH is missing.
	register("machine.survey", func(ctx context.Context, e *engine.Engine, _ None) (engine.Machine, error) {
		return e.Survey(ctx), nil
	})
	register("machine.diagnose", func(ctx context.Context, e *engine.Engine, _ None) (engine.Diagnosis, error) {
		return e.Diagnose(ctx)
	})
	register("machine.support_bundle", func(ctx context.Context, e *engine.Engine, _ None) (SavedFile, error) {
		bundle, err := e.SupportBundle(ctx)
		if err != nil {
			return SavedFile{}, err
		}
		return saveDownload("aoci-tray-support", ".zip", bundle)
	})
	// Shows the folder of a SavedFile.
	register("machine.open_downloads", func(context.Context, *engine.Engine, None) (None, error) {
		return None{}, desktop.Open(engine.DownloadsDir())
	})
	register("machine.changes", func(_ context.Context, e *engine.Engine, _ None) ([]store.Change, error) {
		return e.Changes()
	})
	// Show machine.changes and ask first.
	register("machine.withdraw", func(ctx context.Context, e *engine.Engine, request WithdrawRequest) (engine.Withdrawal, error) {
		return e.Withdraw(ctx, request.KeepDirect)
	})
}
