package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
	"aocitray/backend/store"
)

func TestADryRunNamesAllThatIsWrittenEvenWithoutAoci(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t))
	root := gittest.New(t, "shop", map[string]string{".gitignore": "AGENTS.md\n", "web/a.js": "export {}\n"})
	gittest.Write(t, root, "AGENTS.md", "Mine\n")
	gittest.Git(t, root, "init", "-q", "libs/inner")

	said := m.Must("attach", filepath.Join(root, "web"), "--dry-run")

	for _, words := range []string{
		"aoci.code.txt", "SKILL.md", "AGENTS.md.backup", "Git ignores AGENTS.md", `You chose "web"`,
		`of its own: "libs/inner"`, "There is no estimate", "not installed",
	} {
		assert.Contains(t, said, words)
	}
	assert.NotContains(t, said, "0 tokens")
}

func TestAttachingAgainIgnoresNoFlagAndSaysThatItResumes(t *testing.T) {
	m := traytest.New(t, aocitest.StandIn(t)).WithAoci()
	root := gittest.New(t, "shop", map[string]string{"a.go": "package a\n", "docs/a.md": "a\n", "web/a.js": "export {}\n"})
	p := m.Attach(root, "--exclude", "docs")
	m.Attach(root, "--exclude", "docs/")
	for _, flags := range [][]string{{"--exclude", "web"}, {"--include", "."}} {
		assert.Contains(t, m.Run(append([]string{"attach", root, "--json"}, flags...)...).Stdout, "scope_fixed")
	}

	require.NoError(t, m.Store.UpdateProject(p.Slug, func(p *store.Project) { p.Paused = true }))
	assert.Contains(t, m.Must("attach", root, "--dry-run"), "resumes it")
}
