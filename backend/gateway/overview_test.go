package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

// chunksOf answers as one process of aoci that delivers four chunks, and logs those it has served.
func chunksOf(cursorTo func(chunk int) string, served *[]int) sender {
	return func(_ context.Context, request Request) (*mcp.CallToolResult, error) {
		chunk := 1
		for request.Arguments.has(cursor) && string(request.Arguments[cursor]) != fmt.Sprintf("%q", cursorTo(chunk)) {
			chunk++
		}
		*served = append(*served, chunk)
		next := ""
		if chunk < 4 {
			next = cursorTo(chunk + 1)
		}
		text := fmt.Sprintf("{\"next_cursor\":%q}\nbody with {\"next_cursor\":\"v2:a:b:c\"} in it", next)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	}
}

func TestAnOverviewResumesInANewProcess(t *testing.T) {
	plain := func(chunk int) string { return fmt.Sprintf("index:7000:%d:hash", chunk) }
	signed := func(chunk int) string { return "v2:new:" + plain(chunk) + ":signature" }
	for name, c := range map[string]struct {
		cursorTo    func(int) string
		given, sent string
		repeated    []int
	}{
		"a plain cursor needs only the opening": {plain, plain(3), plain(3), []int{1}},
		"a signed cursor is exchanged":          {signed, "v2:old:" + plain(3) + ":other", signed(3), []int{1, 2}},
		"a proof follows the last chunk":        {signed, "", "", []int{1, 2, 3, 4}},
		"a changed index is for aoci to refuse": {signed, "v2:old:earlier:7000:3:hash:x", "v2:old:earlier:7000:3:hash:x", []int{1, 2, 3, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			given, _ := json.Marshal(c.given)
			var served []int
			request := Request{Tool: overviewTool, Arguments: Arguments{cursor: given}}
			resumed, err := resumeOverview(t.Context(), request, chunksOf(c.cursorTo, &served))
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprintf("%q", c.sent), string(resumed.Arguments[cursor]))
			assert.Equal(t, c.repeated, served)
		})
	}
}

func TestAProofWaitsForTheOtherInItsOwnFolder(t *testing.T) {
	data := store.Open(t.TempDir())
	main := store.Project{Slug: "shop", Root: "/shop"}
	tree := store.Project{Slug: "shop", Root: "/fix", MainRoot: "/shop"}
	send := func(project store.Project, arguments Arguments) Arguments {
		return joinProofs(data, Request{Project: project, Tool: overviewTool, Arguments: arguments}).Arguments
	}
	ofMain, ofTree := json.RawMessage(`"main"`), json.RawMessage(`"tree"`)

	send(main, Arguments{confirmation: ofMain})
	send(tree, Arguments{})
	send(tree, Arguments{confirmation: ofTree})
	assert.Equal(t, Arguments{confirmation: ofMain, attestation: ofMain}, send(main, Arguments{attestation: ofMain}))
	assert.Equal(t, Arguments{confirmation: ofTree, attestation: ofTree}, send(tree, Arguments{attestation: ofTree}))
}
