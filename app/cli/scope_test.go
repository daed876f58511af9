package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest/traytest"
)

func TestAFolderIsPrivateEvenIfAociKeepsItInTheIndex(t *testing.T) {
	m := traytest.New(t, aocitest.As(t, aocitest.RC5)).WithAoci()
	root := gittest.New(t, "shop", map[string]string{"a.go": "package a\n", "docs/a.md": "Salaries of porters\n", "hr/pay.md": "Salaries of cooks\n"})
	m.Attach(root, "--exclude", "docs")
	found := func() string { return m.Must("search", "--repo", root, "salaries") }
	assert.Contains(t, found(), "hr/pay.md")

	assert.Contains(t, m.Run("scope", "shop", "--private", "hr", "--json").Stdout, "private_still_indexed")
	assert.NotContains(t, found(), "hr/pay.md")
	assert.Contains(t, found(), "docs/a.md", "left out, but searchable")
	assert.Contains(t, m.Run("scope", "shop", "--take-in", "hr", "--json").Stdout, "scope_private")
	m.Must("scope", "shop", "--searchable", "hr")
	assert.Contains(t, found(), "hr/pay.md")

	outlook := traytest.JSON[engine.ScopeOutlook](m, 0, "scope", "shop", "--take-in", "docs", "--dry-run")
	assert.Equal(t, []string{"docs/a.md"}, outlook.Enters)
	assert.Equal(t, 1, outlook.Cost.Entries)
}
