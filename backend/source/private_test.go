package source_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/source"
)

func TestAPrivateFolderIsWithheldFromReadersThatAreAlreadyOpen(t *testing.T) {
	ctx := t.Context()
	root := gittest.New(t, "app", map[string]string{"人事/pay/2024.md": "a\n", "人事-open/a.md": "b\n", "Notes.md": "c\n"})
	tree, err := source.Open(ctx, root)
	require.NoError(t, err)
	scanner := source.NewScanner(root, func(string) bool { return false })
	scanned := func() (paths []string) {
		files, err := scanner.Scan(ctx)
		require.NoError(t, err)
		for _, file := range files {
			paths = append(paths, file.Path)
		}
		return paths
	}
	require.Len(t, scanned(), 3)

	require.NoError(t, source.SetPrivate(ctx, root, []string{"人事", "notes.md"}))
	gittest.Write(t, root, "人事/new.md", "d\n")
	assert.Equal(t, []string{"人事-open/a.md"}, scanned())
	for _, file := range []string{"人事/pay/2024.md", "人事/new.md", "Notes.md"} {
		_, err := tree.Read(file)
		assert.Equal(t, source.Secret, source.Withheld(err), file)
		_, err = scanner.Read(file)
		assert.NotEmpty(t, source.Withheld(err), file)
	}

	linked := filepath.Join(t.TempDir(), "linked")
	gittest.Git(t, root, "worktree", "add", "-q", "-b", "other", linked)
	other, err := source.Open(ctx, linked)
	require.NoError(t, err)
	assert.Equal(t, []string{"人事-open/a.md"}, other.Paths())

	require.NoError(t, source.SetPrivate(ctx, root, nil))
	_, err = tree.Read("人事/pay/2024.md")
	require.NoError(t, err)
	assert.Len(t, scanned(), 4)
}

func TestNothingIsReadWhileThePrivateListIsDamaged(t *testing.T) {
	root := gittest.New(t, "app", gittest.Sample())
	gittest.Write(t, root, ".git/info/aoci-tray-private.json", "\ufeff[\r\n\"src\"\r\n]\r\n")
	tree, err := source.Open(t.Context(), root)
	require.NoError(t, err)
	assert.Equal(t, []string{"README.md"}, tree.Paths())

	gittest.Write(t, root, ".git/info/aoci-tray-private.json", `["src"`)
	_, err = tree.Read("README.md")
	assert.Equal(t, "private_unreadable", fault.Code(err))
}

func TestAPrivateFolderMayBeListedAsPeopleWriteIt(t *testing.T) {
	root := gittest.New(t, "app", map[string]string{"a/1.md": "x\n", "b/1.md": "x\n", "c/1.md": "x\n", "open.md": "x\n"})
	gittest.Write(t, root, ".git/info/aoci-tray-private.json", `["a/", "./b", "/c"]`)
	tree, err := source.Open(t.Context(), root)
	require.NoError(t, err)
	assert.Equal(t, []string{"open.md"}, tree.Paths())
}
