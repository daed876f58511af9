package engine

import (
	"cmp"
	"runtime"
	"slices"

	"aocitray/backend/buildinfo"
	"aocitray/backend/dsh/diagnose"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/release"
	"aocitray/backend/resultsize"
	"aocitray/backend/secrets"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Snapshot is what the tray shows, and the core of what the window does. It is cheap to take.
type Snapshot struct {
	Overview
	Version  string               `json:"version"`
	OS       string               `json:"os"`
	Lang     i18n.Lang            `json:"lang"`
	Settings store.Settings       `json:"settings"`
	Release  release.Installation `json:"release"`
	Notices  []store.Notice       `json:"notices"`
	Tasks    []Task               `json:"tasks"`
	// Failures are those of tasks whose window was closed before they ended.
	Failures []TaskFailure `json:"failures"`
	// LackPassword lists the addresses in the settings that name a user, and have no password saved.
	LackPassword []secrets.AddressSetting `json:"lack_password,omitempty"`
	// Problem is set when the data folder cannot be read.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Snapshot reads the current state.
func (e *Engine) Snapshot() Snapshot {
	status, statusErr := e.Status()
	settings, settingsErr := e.Store.Settings.Read()
	notices, noticesErr := e.Store.Notices.Read()
	network, lackPassword := e.shownNetwork(settings.Network)
	settings.Network = network
	return Snapshot{
		Overview: status, Version: buildinfo.Version, OS: runtime.GOOS,
		Settings: settings, Lang: i18n.Choose(settings.Language), LackPassword: lackPassword,
		Release: e.Release.Status(), Notices: notices.Items,
		Tasks: e.Tasks.List(), Failures: e.Tasks.Failures(),
		Problem: fault.From(cmp.Or(statusErr, settingsErr, noticesErr)),
	}
}

// Warnings is what stands between a project and DSH, whatever its index's state.
type Warnings struct {
	// Connection is the first of its connections that does not work.
	Connection *diagnose.Connection `json:"connection,omitempty"`
	// ResultsTooLarge is true when DSH would cut the middle out of aoci's answers.
	ResultsTooLarge bool `json:"results_too_large"`
}

// Warnings returns, by slug, the projects that have any. It reads DSH's files and each project's settings.
func (e *Engine) Warnings() map[string]Warnings {
	projects, _ := e.Store.Projects.Read()
	states, _ := e.Store.States.Read()
	connections := e.DSH.Connections(projects.Items)
	all := map[string]Warnings{}
	for _, p := range projects.Items {
		// A drive that does not answer would hold up every poll of the window.
		readable := !p.Paused && states.Of(p.Slug).State != state.Unreachable
		warnings := Warnings{ResultsTooLarge: readable && resultsize.Read(p.Root).TooHigh}
		if i := slices.IndexFunc(connections[p.Slug], isFailing); i >= 0 {
			warnings.Connection = &connections[p.Slug][i]
		}
		if warnings != (Warnings{}) {
			all[p.Slug] = warnings
		}
	}
	return all
}
