package discover_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/platform/proc"
)

// schemaCheck prints, for each config, whether the schema of the real MCP client takes it.
const schemaCheck = `
const fs = require('fs')
const client = require('module').createRequire(fs.realpathSync(process.argv[1])).resolve('` + discover.MCPClient + `')
import(require('url').pathToFileURL(client)).then(({ Config }) => {
  const takes = config => { try { return Boolean(Config(config)) } catch { return false } }
  process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(takes)))
})`

func rowIn(t *testing.T, home string, row any) *discover.Plugin {
	text, err := json.Marshal([]any{map[string]any{"insert": []any{row}}})
	require.NoError(t, err)
	files := discover.Open([]string{home})
	files.Layer(home, "").Load(text, true)
	return files.Stack(home, "web").Rows[0]
}

func TestAConfigIsRefusedJustWhenDSHsSchemaRefusesIt(t *testing.T) {
	node, script := dshtest.Need(t)
	values := []any{
		nil, true, 5, 1.5, "", "5min", "stdio", "订单", "a-very-long-name-of-33-characters", []any{}, []any{"a"}, []any{1}, []any{nil},
		map[string]any{}, map[string]any{"enabled": "yes"}, map[string]any{"enabled": nil}, map[string]any{"maxAttempts": 3}, map[string]any{"maxAttempts": 0},
	}
	home := t.TempDir()
	var configs []map[string]any
	var changed []string
	for _, key := range []string{"serverName", "command", "args", "env", "cwd", "toolCallTimeoutMs", "failOnStartupError", "reconnect", "other"} {
		for _, value := range values {
			config := map[string]any{"transport": "stdio", "serverName": "aoci", "command": "aoci"}
			config[key] = value
			configs, changed = append(configs, config), append(changed, key)
		}
	}
	input, err := json.Marshal(configs)
	require.NoError(t, err)
	result, err := proc.Run(t.Context(), proc.Spec{Path: node, Args: []string{"-e", schemaCheck, script}, Stdin: input})
	require.NoError(t, err)
	var taken []bool
	require.NoError(t, json.Unmarshal(result.Stdout, &taken), string(result.Stderr))
	require.Len(t, taken, len(configs))
	for i, config := range configs {
		want := changed[i]
		if taken[i] {
			want = ""
		}
		assert.Equal(t, want, rowIn(t, home, map[string]any{"name": discover.MCPClient, "config": config}).Mistake(), config)
	}
}

func TestAnotherPluginIsAMistakeOnlyIfItIsNotInstalled(t *testing.T) {
	home := t.TempDir()
	row := map[string]any{"name": "@mine/client"}
	assert.Equal(t, "name", rowIn(t, home, row).Mistake())

	folder := filepath.Join(home, "profiles", "node_modules", "@mine", "client")
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "package.json"), []byte("{}"), 0o644))
	assert.Empty(t, rowIn(t, home, row).Mistake())
}
