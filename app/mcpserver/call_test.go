package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
)

func TestCallFindsItsProjectAndEndsWithATrueStatus(t *testing.T) {
	b := build(t, aocitest.StandIn(t))
	assert.Contains(t, b.In(t.TempDir()).Must("call", "--list"), "aoci_search(keyword, scope, tag_filter)")
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	src, elsewhere := filepath.Join(shop, "src"), filepath.Dir(shop)
	gittest.Write(t, shop, "src/b.go", "package src // changed\n")

	for _, c := range []struct {
		dir, args string
		exit      int
		says      string
	}{
		{src, "aoci_search keyword=a.go", 0, "src/a.go"},
		{elsewhere, `aoci_search {"project":"shop","keyword":"a.go"}`, 0, "src/a.go"},
		{elsewhere, "aoci_get_entries project=shop/src paths=src/a.go --json", 0, `"type":"text"`},
		{src, "aoci_status", 0, `"state":"aligned"`},
		{src, "aoci_check", 0, `"changed":["src/b.go"]`},
		{src, "aoci_status", 0, "aoci_maintain"},
		{src, "--list aoci_check", 0, "Guide"},
		{src, "", 2, "name one tool"},
		{src, "aoci_dance", 2, "--list"},
		{src, "aoci_search {keyword:a.go}", 2, "name=value"},
		{src, "aoci_overview cursor=wrong", 3, "cursor"},
		{src, "aoci_rules project=shpo", 3, "shpo"},
		{elsewhere, "aoci_rules --json", 3, `"code":"gateway_not_attached"`},
	} {
		result := b.In(c.dir).Run(append([]string{"call"}, strings.Fields(c.args)...)...)
		assert.Equal(t, c.exit, result.Exit, c.args)
		assert.Contains(t, result.Stdout+result.Stderr, c.says, c.args)
	}
	var status struct{ Aoci struct{ Command []string } }
	require.NoError(t, json.Unmarshal([]byte(b.call(src, "aoci_status", nil)), &status))
	assert.Equal(t, []string{b.Aoci.Path, "--repo", shop}, status.Aoci.Command)
	marks, _ := os.ReadDir(b.Store.Path("dsh-use"))
	assert.Empty(t, marks)
}

func TestCallWorksWhereTheDataFolderCannotBeWritten(t *testing.T) {
	b := build(t, aocitest.StandIn(t))
	shop := b.attach(aocitest.Indexed(t, b.Aoci, "shop"))
	// Every write takes a lock first, and this stops the administrator's too.
	require.NoError(t, os.RemoveAll(b.Store.Path("locks")))
	gittest.Write(t, b.Store.Dir, "locks", "")
	gittest.Write(t, shop, "src/b.go", "package src // changed\n")
	assert.Contains(t, b.call(shop, "aoci_overview", nil), "b.go[")
	assert.Contains(t, b.call(shop, "aoci_check", nil), `"state":"drifted"`)
}

// chunk is the head of a piece of an overview.
type chunk struct {
	Cursor    string `json:"next_cursor"`
	Count     int    `json:"chunk_count"`
	Entries   int    `json:"entry_count"`
	Tokens    int    `json:"estimated_tokens"`
	BodyBytes int    `json:"body_utf8_bytes"`
	BodyHash  string `json:"body_sha256"`
	Index     string `json:"challenge_index_sha256"`
	Sequence  string `json:"challenge_entry_sequence_sha256"`
	Digest    string `json:"challenge_digest"`
	Ordinals  []int  `json:"challenge_ordinals"`
}

var entryLine = regexp.MustCompile(`(?m)^(\S+)\[(\w+)\]: F:(.*?) \| R:`)

// proofs answers aoci's challenge as a model that has read the whole body would.
func (c chunk) proofs(body string) (confirmation, attestation map[string]any) {
	entries := entryLine.FindAllStringSubmatch(body, -1)
	entries = entries[len(entries)-c.Entries:]
	answers := []any{}
	for _, ordinal := range c.Ordinals {
		entry, folder := entries[ordinal-1], ""
		if strings.HasSuffix(entry[1], ".go") {
			folder = "src/"
		}
		answers = append(answers, map[string]any{"ordinal": ordinal, "object_identity": "code:" + folder + entry[1], "tag": entry[2], "core_f": entry[3]})
	}
	confirmation = map[string]any{"version": "overview-delivery-receipt/v1", "body_sha256": c.BodyHash, "body_bytes": c.BodyBytes, "end_marker_observed": true}
	return confirmation, map[string]any{
		"version": "model-cognition-attestation/v1", "index_sha256": c.Index, "entry_sequence_sha256": c.Sequence,
		"entry_count": c.Entries, "challenge_digest": c.Digest, "reported_entry_count": c.Entries, "reported_estimated_tokens": c.Tokens,
		"coverage_percent": 100, "system_mastery_percent": 100, "confidence_percent": 100, "truncation_detected": false,
		"unseen_sections": []string{}, "uncertainty_reasons": []string{}, "challenge_answers": answers,
	}
}

func TestABuildAndAChunkedOverviewWorkAcrossSeparateCalls(t *testing.T) {
	t.Run("the installed aoci", func(t *testing.T) { buildAndOverview(t, aocitest.Program(t), aocitest.Real()) })
	t.Run("cursors signed for one process", func(t *testing.T) { buildAndOverview(t, aocitest.As(t, aocitest.V02), false) })
}

func buildAndOverview(t *testing.T, program aoci.Program, setsChallenge bool) {
	b := build(t, program)
	shop := b.unbuilt("shop", 90)
	wordy := func(c aocitest.Candidate) string {
		return c.Entry("Holds "+c.Path+strings.Repeat(" and one more constant", 5), "-")
	}
	for {
		batch := maintenance(t, b.call(shop, "aoci_maintain", nil)).Update(wordy)
		if batch == nil {
			break
		}
		require.Contains(t, b.call(shop, "aoci_update_entry", batch), `"status":"applied"`)
	}
	assert.GreaterOrEqual(t, b.awaitAligned("shop"), 90)
	require.NoError(t, b.Aoci.In(shop).SetConfig(t.Context(), "overview_delivery.chunk_tokens", "4000"))

	var head chunk
	var body, lastCursor string
	for arguments := map[string]any{}; ; arguments["cursor"] = head.Cursor {
		receipt, text, _ := strings.Cut(b.call(shop, "aoci_overview", arguments), "\n")
		lastCursor, head.Cursor = head.Cursor, ""
		require.NoError(t, json.Unmarshal([]byte(receipt), &head))
		body += text
		if head.Cursor == "" {
			break
		}
	}
	require.Greater(t, head.Count, 1)
	assert.Equal(t, 90, strings.Count(body, "F:Holds src/"))

	if setsChallenge {
		const reliable = "model_full_cognition_reliable: true"
		confirmation, attestation := head.proofs(body)
		both := map[string]any{"host_delivery_confirmation": confirmation, "model_cognition_attestation": attestation}
		assert.NotContains(t, aocitest.CallTool(t, aocitest.Connect(t, b.Aoci, shop), "aoci_overview", both), reliable, "a fresh aoci by itself")
		assert.Contains(t, b.call(shop, "aoci_overview", both), reliable)
		assert.NotContains(t, b.call(shop, "aoci_overview", map[string]any{"model_cognition_attestation": attestation}), reliable)
		assert.Contains(t, b.call(shop, "aoci_overview", map[string]any{"host_delivery_confirmation": confirmation}), reliable)
		gittest.Write(t, shop, "src/shop000.go", "package src // changed\n")
		assert.NotContains(t, b.call(shop, "aoci_overview", both), reliable, "after an edit")
	}

	gittest.Write(t, shop, "src/shop000.go", "package src // changed\n")
	aocitest.Fill(t, b.Aoci, shop)
	assert.Equal(t, 3, b.In(shop).Run("call", "aoci_overview", "cursor="+lastCursor).Exit, "a cursor of an older index")
}
