package index

import (
	"fmt"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
)

func TestAnEntryThatCameBackCanBeRemovedAgain(t *testing.T) {
	b := newBench(t, aocitest.Program)
	session := b.open()
	require.NoError(t, os.Remove(b.files.Path("README.md")))
	require.NoError(t, session.RemoveEntry(t.Context(), "README.md"))
	gittest.Git(t, b.repo.Root, "checkout", "--", aoci.CodeFile, aoci.BaselineFile)
	require.NoError(t, os.Remove(b.files.Path("src/b.go")))
	require.NoError(t, session.RemoveEntry(t.Context(), "src/b.go"))

	require.NoError(t, session.RemoveEntry(t.Context(), "README.md"))
	report := b.verdict()
	assert.False(t, report.RecoveryPending)
	assert.Empty(t, report.CodeDrift.Orphan)
}

func TestOnlyTheReceiptOfAFinishedRemovalIsClosed(t *testing.T) {
	const name = ".aoci/transactions/remove-1.json"
	root := t.TempDir()
	gittest.Write(t, root, name, fmt.Sprintf(`{"volume_path": %q, "post_index_sha256": %q, "baseline_post_sha256": %q}`,
		aoci.CodeFile, hashOf([]byte("after")), hashOf([]byte("after"))))
	failure := &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: "[internal] " + unloggedRemoval}}}

	gittest.Write(t, root, aoci.CodeFile, "after")
	gittest.Write(t, root, aoci.BaselineFile, "before")
	assert.Same(t, failure, At(root).excuseUnloggedRemoval(failure))
	assert.True(t, At(root).Has(name))

	gittest.Write(t, root, aoci.BaselineFile, "after")
	assert.False(t, At(root).excuseUnloggedRemoval(failure).IsError)
	assert.False(t, At(root).Has(name))
}
