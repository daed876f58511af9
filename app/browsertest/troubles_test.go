package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/self"
	"aocitray/backend/release"
)

func TestSomebodyElsesAociIsReplacedOnlyAfterAsking(t *testing.T) {
	m := newMachine(t)
	gittest.Write(t, m.BinDir, self.Exe("aoci"), "somebody else's")

	m.drive("foreign", nil)

	kept, _ := filepath.Glob(filepath.Join(m.BinDir, "*.before-*"))
	assert.Len(t, kept, 1)
}

func TestAnUnfinishedSetUpALostAociAndAnOversizedProjectAreExplained(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	halfway, large := gittest.New(t, "halfway", gittest.Sample()), gittest.New(t, "large", gittest.Sample())
	m.command("attach", halfway)
	require.NoError(t, os.Remove(filepath.Join(halfway, aoci.BaselineFile)))
	m.command("check")
	for i := range 3700 {
		gittest.Write(t, large, fmt.Sprintf("generated/%d.go", i), "package generated\n")
	}

	m.drive("troubles", map[string]any{"aoci": filepath.Join(m.BinDir, self.Exe("aoci")), "large": large})

	assert.Equal(t, release.VouchAdopted, release.New(m.Store).Status().Installed.Vouch)
	assert.NoFileExists(t, filepath.Join(large, aoci.RootFile), "a preview writes nothing")
}
