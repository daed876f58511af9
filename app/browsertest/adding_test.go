package browsertest

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/aoci/aocitest/knobs"
	"aocitray/backend/git/gittest"
	"aocitray/backend/source"
)

func TestFromASkippedInstallThroughUntidyFoldersToAChangeOfScope(t *testing.T) {
	m := newMachine(t)
	language := m.chooseLanguage()
	shop := gittest.New(t, "shop", map[string]string{
		"web/a.js": "export {}\n", "api/a.go": "package api\n", "docs/a.md": "a\n", "hr/pay.md": "b\n", ".gitignore": "AGENTS.md\n",
	})
	gittest.Write(t, shop, "AGENTS.md", "Mine\n")
	gittest.Git(t, shop, "-c", "protocol.file.allow=always", "submodule", "add", "-q", gittest.New(t, "theme", gittest.Sample()), "libs/theme")
	code := t.TempDir()
	for _, name := range []string{"blog", "wiki"} {
		gittest.Git(t, code, "init", "-q", name)
	}
	gittest.Write(t, m.Home, "broken.zip", "not an archive")
	// The script lets go of the scan once it has closed the window.
	aocitest.SetFaults(t, shop, aocitest.Faults{Hold: []string{"scan"}})

	m.drive("adding", map[string]any{
		"shop": shop, "web": filepath.Join(shop, "web"), "api": filepath.Join(shop, "api"), "code": code,
		"archive": filepath.Join(m.Home, "broken.zip"), "faults": knobs.FaultsFile(shop),
		"language": language,
	})

	private, err := source.Private(t.Context(), shop)
	require.NoError(t, err)
	assert.Equal(t, []string{"hr"}, private)
	_, status := m.Project(shop)
	assert.Equal(t, 6, status.Files, "web, api, docs, .gitignore, .gitmodules, and .gitattributes")
}
