package mcpserver

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/search"
)

func foundPaths(t testing.TB, text string) (found []string) {
	var answer search.Hits
	require.NoError(t, json.Unmarshal([]byte(text), &answer), text)
	for _, result := range answer.Results {
		found = append(found, result.Path)
	}
	return found
}

func TestSearchServesAttachedProjectsWithoutAoci(t *testing.T) {
	s := serve(t, nil)
	files := map[string]string{"src/tax.go": "package src\n\nfunc AddTax() {}\n"}
	for i := range search.MaxLimit {
		files[fmt.Sprintf("docs/%d.md", i)] = strings.Repeat(strings.Repeat("库存", 100)+"\n", 3)
	}
	s.attach(t, "shop", gittest.New(t, "shop", files))
	session := s.connect(t, nil)
	ask := func(project, query string, limit int) (string, bool) {
		result := callTool(t, session, "repo_search", map[string]any{"project": project, "query": query, "limit": limit})
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}

	text, _ := ask("shop", "adding tax", 0)
	assert.Equal(t, []string{"src/tax.go"}, foundPaths(t, text))
	text, _ = ask("shop", "库存", search.MaxLimit)
	assert.Less(t, len(text), 50_000)
	assert.Greater(t, len(foundPaths(t, text)), search.DefaultLimit)

	text, failed := ask("shop", " ", 0)
	assert.True(t, failed)
	assert.Contains(t, text, "[search_query_empty]")
	text, failed = ask(gittest.New(t, "other", files), "adding tax", 0)
	assert.True(t, failed)
	assert.NotContains(t, text, "AddTax")

	schema, err := json.Marshal(listed(t, session)["repo_search"])
	require.NoError(t, err)
	assert.Less(t, len(schema), 450)
}

func TestSearchFromAShellInAnyRepository(t *testing.T) {
	b := build(t, aocitest.Program(t))
	root := gittest.New(t, "项目 one", map[string]string{"src/tax.go": "package src\n\n// For --net-price.\nfunc AddTax() {}\n"})
	assert.Equal(t, []string{"src/tax.go"}, foundPaths(t, b.Must("search", "--json", "--repo", root, "--", "--net-price")))
	assert.Contains(t, b.In(filepath.Join(root, "src")).Must("search", "add", "tax"), "src/tax.go:4-4  AddTax\n  defines a name with add, tax")
	assert.Contains(t, b.In(root).Must("search", "zeppelin"), "No file matches")
	for code, want := range map[string]struct {
		exit int
		args []string
	}{
		"search_query_empty": {2, []string{"--repo", root}},
		"search_query_long":  {2, []string{"--repo", root, strings.Repeat("tax ", 2000)}},
		"git_not_repository": {3, []string{"--repo", t.TempDir(), "tax"}},
	} {
		result := b.Run(append([]string{"search", "--json"}, want.args...)...)
		assert.Equal(t, want.exit, result.Exit, code)
		assert.Contains(t, result.Stdout, code)
	}
}
