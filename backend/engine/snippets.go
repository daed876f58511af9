package engine

import (
	"cmp"
	"path/filepath"

	"aocitray/backend/agents"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/platform/self"
)

// Snippets says how each agent other than DSH starts this installation's gateway.
func (e *Engine) Snippets() ([]agents.Snippet, error) {
	settings, settingsErr := e.Store.Settings.Read()
	dataDir, err := filepath.Abs(e.Store.Dir)
	return agents.Snippets(agents.Launch{
		Program: self.Resident(), Env: map[string]string{rows.HomeVariable: dataDir},
		ToolSeconds: settings.DSH.ToolTimeoutSeconds,
	}), cmp.Or(settingsErr, err)
}
