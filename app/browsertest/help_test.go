package browsertest

import (
	"testing"

	"aocitray/backend/store"
)

func TestHelpShowsTheGuideOffline(t *testing.T) {
	m := newMachine(t)
	put(t, m.Store.Settings, func(settings *store.Settings) { settings.Guide.Done = true })
	m.drive("help", nil)
}
