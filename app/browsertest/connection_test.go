package browsertest

import (
	"cmp"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

// AOCI_TRAY_TEST_LANGUAGE=zh runs this journey in Chinese, for its pictures.
func TestTroublesInDSHsFilesAreToldOnceAndMendedInTheWindow(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	for _, profile := range []string{"web", "headless"} {
		gittest.Write(t, discover.ProfileDir(m.DSHHome, profile), "cordis.patch.yml", "[]\n")
	}
	m.attached("shop", gittest.Sample())
	m.attached("blog", gittest.Sample())
	language := cmp.Or(os.Getenv("AOCI_TRAY_TEST_LANGUAGE"), "en")
	require.NoError(t, m.Store.Settings.Update(func(settings *store.Settings) error {
		settings.Language, settings.Guide.Done = language, true
		return nil
	}))

	m.drive("connection", map[string]any{"patch": discover.PatchPath(m.DSHHome, ""), "language": language})
}
