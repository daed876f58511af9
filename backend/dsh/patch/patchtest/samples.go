// Package patchtest gives tests patch files as people write them, and DSH's own reading of them.
package patchtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
)

var samples = map[string]string{
	"template":                 "# Settings of this profile.\n# One list; `!!js` may be used.\n[]\n",
	"only brackets":            "[]\n",
	"brackets without newline": "# 我的设置\n[]",
	"brackets with a space":    "[ ]  \n\n# the end\n",
	"brackets and a comment":   "[] # nothing yet\n",
	"brackets over lines":      "[\n  # later\n]\n",
	"indented brackets":        "\n  []\n",
	"brackets after a marker":  "--- []\n...\n",
	"brackets commented out":   "# []\n- id: sync\n  disabled: true\n",
	"comments only":            "# Nothing here yet.\n",
	"marker only":              "---\n# nothing\n",
	"empty":                    "",
	"chinese comments":         "# 界面主题\n- insert:\n    - id: theme # 深色\n      name: '@example/theme'\n\n",
	"servers": `- insert:
    # Notes server.
    - id: mcp-notes
      name: '@deepseek-ai/dsh-mcp-client'
      inject: [credentials]
      config:
        serverName: notes
        transport: streamable-http
        headers:
          Authorization: !!js '"Bearer " + process.env.NOTES'

    # Ends inside a row.
    - id: mcp-docs
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        serverName: docs
        command: bash
        args:
          [
            '-c',
            'docs serve 2>/dev/null', # quiet
          ]
`,
	"expressions": "- id: reader\n  config:\n    dir: !!js process.env.DSH_HOME + '\\\\tools\\\\reader'\n    level: !!js Number(process.env.LEVEL ?? 3)\n" +
		"    long: !!js \"[" + strings.Repeat(`'a \"b\"', `, 40) + "].join(',')\"\n",
	"overrides":         "- id: ads\n  disabled: true\n- id: pet\n  name: '@example/pet'\n  disabled: true\n- {id: clock, config: {zone: null}}\n",
	"many inserts":      strings.Repeat("# ┌── skins managed by me ──┐\n- insert:\n  - name: skin\n", 13) + "# END managed\n",
	"nested ids":        "- id: models\n  config:\n    list:\n      - id: mcp-aoci-tray\n        input: [text, image] # 不是插件\n      - id: small\n",
	"neither":           "- hooks:\n    path: ./hooks.json\n",
	"server, no insert": "- id: mcp-web\n  name: '@deepseek-ai/dsh-mcp-client'\n  config:\n    serverName: \"web\"\n    command: !!js process.execPath\n\n",
	"settings":          "- id: ui-general\n  config:\n    seen: 2026-01-02.1\n    purpose: null\n    step:\n",
	"json":              "[\n  {\n    \"id\": \"models\",\n    \"config\": {\"list\": [{\"id\": \"a\"}], \"url\": \"http://localhost\"}\n  }\n]",
	"flow with comma":   "[{id: a, disabled: true}, # first\n  {id: b, config: {note: it's fine, pairs: [a: b]}}, ] # done\n",
	"anchors":           "- id: a\n  config: &shared\n    size: 3\n- id: b\n  config: *shared\n",
	"block scalars":     "- id: persona\n  config:\n    text: >-\n      folded\n      words\n    kept: |+\n      # not a comment\n      - insert:\n\n",
	"escaped emoji":     "- id: pet\n  config: {name: \"\\ud83d\\ude00 \\uD55C\\/\", dir: 'C:\\udo\\'}\n",
	"GBK comments":      "# \xc9\xe8\xd6\xc3\xc2\x90\n- id: a # \xd6\xd0\xce\xc4\n",
	"GBK and brackets":  "# \xc9\xe8\xd6\xc3\n[ ] # \xd6\xd0\xce\xc4\n",
	"stray tabs":        "\t# mine\n- id: a\n\t\n- id: b\n  config:\n    x: 1\n  \t# note\n    y: 2\n",
	"version line":      "%YAML 1.2\n---\n- id: a\n",
	"numbers":           "- id: a\n  config: [120_000, 0x10, 0o7, 010, 1e3, .5]\n",
	"indented list":     "---\n  - id: a\n    disabled: true\n  -\n    id: b\n    config:\n      note: two\n        lines\n...\n",
}

// Samples are patch files by what is special about them, each also as Windows and hasty editors save it.
func Samples() map[string]string {
	all := map[string]string{}
	for name, text := range samples {
		all[name] = text
		all[name+", BOM and CRLF"] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		all[name+", no last newline"] = strings.TrimRight(text, "\n")
	}
	return all
}

// Corpus reads people's real patch files from beside the checkout, or skips the test.
func Corpus(t testing.TB) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(machinetest.Root(), "..", "shared", "patch-files", "*.yml"))
	if len(files) == 0 {
		t.Skip("needs a folder of real patch files beside the checkout")
	}
	all := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		all[filepath.Base(file)] = string(data)
	}
	return all
}
