package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
)

// This needs no Git, so that it runs under Wine too.
func TestTheDiskIsJudgedOnWindows(t *testing.T) {
	root := t.TempDir()
	for _, file := range []string{"源码/库存.go", "nested/.git/config", "nested/a.go"} {
		gittest.Write(t, root, file, "a\r\nb\r\n")
	}
	info, err := locate(root, "源码/库存.go")
	require.NoError(t, err)
	file, err := readLocated(root, "源码/库存.go", info)
	require.NoError(t, err)
	assert.Equal(t, "a\nb\n", file.Text)

	for path, want := range map[string]Reason{
		"nested/a.go": Outside, "源码": Outside, "源码/gone.go": Missing, `nested\a.go`: Outside, `..\a.go`: Outside, "源码/库存.go:stream": Outside,
	} {
		_, err := locate(root, path)
		assert.Equal(t, want, Withheld(err), path)
	}

	folders := map[string]bool{}
	readFolder(root, nil, func(name string, info fileInfo) { folders[name] = info.folder })
	assert.Equal(t, map[string]bool{"源码": true, "nested": true}, folders)
}
