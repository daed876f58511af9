package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"aocitray/backend/fault"
)

var sampleTool = &mcp.Tool{InputSchema: json.RawMessage(`{"properties": {
	"keyword": {"type": "string"}, "paths": {"type": ["null", "array"]}, "only": {"type": "boolean"}, "limit": {"type": "integer"}}}`)}

func TestEveryShellsSpellingGivesTheSameArguments(t *testing.T) {
	const want = `{"keyword": "404", "paths": ["[id].go", "中 文=.go"], "only": true, "limit": 5}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want + "\r\n")
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "from PowerShell.json")
	require.NoError(t, os.WriteFile(file, []byte(utf16), 0o600))
	for _, words := range [][]string{
		{want}, {"'" + want + "'"}, {"-"}, {"@" + file},
		{"keyword=404", "paths=[id].go", "paths=中 文=.go", "only=true", "limit=5"},
		{`{"keyword": "replaced", "limit": 5}`, "keyword=404", `paths=["[id].go"]`, "paths=中 文=.go", "only=true"},
	} {
		arguments, err := ShellArguments(sampleTool, words, strings.NewReader("\ufeff"+want+"\r\n"))
		require.NoError(t, err, words)
		got, _ := json.Marshal(arguments)
		assert.JSONEq(t, want, string(got), words)
	}
}

func TestDamagedArgumentsAreRefusedByCause(t *testing.T) {
	gbk, err := simplifiedchinese.GBK.NewEncoder().String(`{"keyword": "登录"}`)
	require.NoError(t, err)
	for _, c := range []struct{ word, stdin, code string }{
		{"{keyword:login}", "", "call_json"}, {"[1]", "", "call_json"}, {"null", "", "call_json"}, {"-", "", "call_json"},
		{"-", `{"a":` + strings.Repeat("[", 1e6), "call_json"}, {"-", gbk, "call_encoding"}, {gbk, "", "call_encoding"},
		{"-", "{" + strings.Repeat(" ", MaxMessage) + "}", "call_too_large"}, {"@no such file", "", "call_file"},
	} {
		_, err := ShellArguments(sampleTool, []string{c.word}, strings.NewReader(c.stdin))
		assert.Equal(t, c.code, fault.Code(err), "%s %.20s", c.word, c.stdin)
	}
}
