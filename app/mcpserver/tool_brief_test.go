package mcpserver

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/brief"
	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/git/gittest"
)

var (
	hashInOverview = regexp.MustCompile(`index_sha256"?: ?"?(\w{64})`)
	hashInBrief    = regexp.MustCompile(`(?m)^index: (\w+)$`)
	hashInNotice   = regexp.MustCompile(`aoci_changes with since "(\w+)"`)
)

func firstMatch(t testing.TB, pattern *regexp.Regexp, text string) string {
	t.Helper()
	require.Regexp(t, pattern, text)
	return pattern.FindStringSubmatch(text)[1]
}

func TestAReaderCatchesUpFromABriefOrFromAnOverview(t *testing.T) {
	b := build(t, aocitest.Program(t))
	root := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	hashes := []string{
		firstMatch(t, hashInBrief, b.call(root, "aoci_brief", nil)),
		firstMatch(t, hashInOverview, b.call(root, "aoci_overview", nil)),
	}
	gittest.Write(t, root, "src/a.go", "package src // edited\n")
	aocitest.Fill(t, b.Aoci, root)
	gittest.Write(t, root, "README.md", "edited\n")

	for _, since := range hashes {
		var changes brief.CatchUp
		require.NoError(t, json.Unmarshal([]byte(b.call(root, "aoci_changes", map[string]any{"since": since})), &changes))
		require.Len(t, changes.Entries, 1)
		assert.Equal(t, "src/a.go", changes.Entries[0].Path)
		assert.Contains(t, gittest.Read(t, root, aoci.CodeFile), changes.Entries[0].Entry+"\n")
		assert.Equal(t, []string{"README.md"}, changes.Stale)
	}

	assert.Contains(t, b.call(root, "aoci_status", nil), `"reading":"whole"`)
	b.Must("set", "shop", "reading=brief")
	assert.Contains(t, b.Run("set", "shop", "reading=some").Stderr, "whole, brief")
	assert.Contains(t, b.call(root, "aoci_status", nil), `"reading":"brief"`)
}

func TestInTheRealDSHANoteReachesTheNextConversationAndAnOpenOneIsToldOnce(t *testing.T) {
	dshtest.Need(t)
	b := build(t, aocitest.Program(t))
	root := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	// DSH would take this for a variable of its prompt.
	const title = "Totals are {{cents}}"
	b.Must("set", "shop", "reading=brief", "notes=private")

	noteID := regexp.MustCompile(`"id":"(\w+)"`)
	model := dshtest.NewModel(t, func(r dshtest.Request) dshtest.Step {
		said, last := r.Text("user"), r.LastResult()
		switch {
		case strings.Contains(said, "Keep a lesson.") && r.Turn == 0:
			return dshtest.Call(inDSH+"note_publish", map[string]any{
				"project": "shop", "title": title, "summary": "Never divide.", "body": "See Total.", "files": []string{"src/a.go"},
			})
		case last.Tool == inDSH+"note_publish" && noteID.MatchString(last.Text):
			id := noteID.FindStringSubmatch(last.Text)[1]
			return dshtest.Call(inDSH+"note_verify", map[string]any{"project": "shop", "id": id, "verdict": true, "evidence": "Read src/a.go."})
		case strings.Contains(said, "Write some files.") && r.Turn < 7:
			return dshtest.Call("write", map[string]any{"file_path": fmt.Sprintf("own%d.txt", r.Turn), "content": "mine\n"})
		}
		return dshtest.Say("done")
	})
	const noticeStart = "AOCI: files changed outside this conversation"
	notices := func() int { return strings.Count(model.Last().Text("user"), noticeStart) }
	web := dshtest.StartWeb(t)

	third := web.Open(root)
	third.Say("Write some files.")
	require.Equal(t, "mine\n", gittest.Read(t, root, "own6.txt"))
	third.Say("Go on.")
	assert.Zero(t, notices(), "its own work is no news")
	thirdsPrompt := model.Last().Text("system")

	web.Open(root).Say("Keep a lesson.")
	require.Contains(t, model.Last().LastResult().Text, "verified")

	web.Open(root).Say("What do you know?")
	second := model.Last()
	require.Zero(t, second.Turn, "the brief is in the first request")
	assert.Contains(t, second.Text("system"), "chose")
	assert.Contains(t, second.Text("system"), "Sample item at revision")
	assert.Regexp(t, `\[verified, \w+\] "`+regexp.QuoteMeta(title), second.Text("system"))

	gittest.Write(t, root, "src/a.go", "package src // edited\n")
	for i := range 5 {
		gittest.Write(t, root, fmt.Sprintf("theirs%d.txt", i), "theirs\n")
	}
	assert.Contains(t, b.call(root, "note_search", map[string]any{"query": "totals"}), `"status":"stale"`)

	third.Say("Go on.")
	require.Equal(t, 1, notices())
	_, notice, _ := strings.Cut(model.Last().Text("user"), noticeStart)
	assert.Contains(t, notice, "6 in all")
	assert.Contains(t, notice, `changed "src/a.go"`)
	assert.Regexp(t, `\[stale, \w+\] "`+regexp.QuoteMeta(title), notice)
	assert.Contains(t, b.call(root, "aoci_changes", map[string]any{"since": firstMatch(t, hashInNotice, notice)}), `"stale":["src/a.go"]`)

	third.Say("Go on.")
	assert.Equal(t, 1, notices())
	assert.Equal(t, thirdsPrompt, model.Last().Text("system"), "a prompt that changed would void the provider's cache")
}
