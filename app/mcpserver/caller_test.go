package mcpserver

import (
	"context"
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/dsh/rows"
	"aocitray/backend/engine"
	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/proc"
)

//nolint:staticcheck // MCP is retiring roots, but the agents of today give them.
func TestAnotherAgentMayLeaveTheProjectOut(t *testing.T) {
	b := build(t, aocitest.Program(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	odd := b.attach(aocitest.Indexed(t, b.Aoci, "我的 100% #1"))
	tree := filepath.Join(filepath.Dir(shop), "tree")
	gittest.Git(t, shop, "worktree", "add", "--quiet", tree)
	elsewhere := t.TempDir()

	for name, c := range map[string]struct {
		client, folder, variable string
		roots                    []string
		// want is the root that answers, or the failure's code.
		want string
	}{
		"started in a project":    {folder: shop + "/src", want: shop},
		"started in a worktree":   {folder: tree, want: tree},
		"started elsewhere":       {folder: elsewhere, want: "[gateway_project_needed]"},
		"roots before the folder": {folder: shop, roots: []string{odd}, want: odd},
		"one project among roots": {folder: elsewhere, roots: []string{elsewhere, shop, shop + "/src"}, want: shop},
		"no project among roots":  {folder: shop, roots: []string{elsewhere}, want: "[gateway_not_attached]"},
		"two projects":            {folder: shop, roots: []string{shop, odd}, want: "[gateway_project_ambiguous]"},
		"DSH by our row":          {folder: shop, variable: rows.OriginVariable + "=patch.yml", want: "[gateway_project_needed]"},
		"DSH by a person's row":   {folder: shop, client: "dsh-mcp-client", want: "[gateway_project_needed]"},
	} {
		t.Run(name, func(t *testing.T) {
			client := mcp.NewClient(&mcp.Implementation{Name: c.client}, nil)
			for _, root := range c.roots {
				client.AddRoots(&mcp.Root{URI: fileURL(root)})
			}
			command := proc.Command(b.Program, "mcp")
			command.Dir = c.folder
			if c.variable != "" {
				command.Env = append(command.Environ(), c.variable)
			}
			session, err := aoci.Connect(t.Context(), client, command)
			require.NoError(t, err)
			defer session.Stop(context.Background())
			rootFor := func(arguments map[string]any) string {
				text := aoci.Text(callTool(t, session.ClientSession, "aoci_status", arguments))
				var report engine.AgentReport
				if json.Unmarshal([]byte(text), &report) != nil {
					return strings.Fields(text)[0]
				}
				return report.Root
			}

			assert.Equal(t, c.want, rootFor(nil))
			assert.Equal(t, odd, rootFor(map[string]any{"project": odd}))
			assert.Equal(t, "[gateway_project_needed]", rootFor(map[string]any{"project": 7}))
			for name, tool := range listed(t, session.ClientSession) {
				required, _ := schemaOf(tool)["required"].([]any)
				assert.Equal(t, strings.HasPrefix(c.want, "["), slices.Contains(required, ProjectArgument), name)
			}
		})
	}
}

func TestEachArgumentOfOursHasOneType(t *testing.T) {
	for name, own := range ownTools {
		for argument, property := range Properties(own.describe()) {
			assert.IsType(t, "", property.(map[string]any)["type"], "%s %s", name, argument)
		}
	}
}

func fileURL(path string) string {
	link := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return link.String()
}
