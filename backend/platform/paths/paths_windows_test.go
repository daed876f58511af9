package paths

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func TestAFolderHasOneNameWhicheverWayLeadsThere(t *testing.T) {
	if os.Getenv("WINEPREFIX") != "" {
		t.Skip("Wine has neither junctions nor substituted drives")
	}
	folder := filepath.Join(Resolve(t.TempDir()), "My 项目")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "Src"), 0o755))
	junction := filepath.Join(t.TempDir(), "junction")
	require.NoError(t, exec.Command("cmd", "/c", "mklink", "/J", junction, folder).Run())
	require.NoError(t, exec.Command("subst", "Q:", folder).Run())
	defer func() { assert.NoError(t, exec.Command("subst", "Q:", "/D").Run()) }()

	for _, way := range []string{junction, "Q:"} {
		assert.Equal(t, folder+`\Src\new.go`, Resolve(way+`\src\new.go`))
		assert.True(t, LeadsTo(way+`\`, folder))
		assert.False(t, LeadsTo(way+`\Src`, folder))
	}
}

func TestFinalPathsAreSpelledAsPeopleSpellThem(t *testing.T) {
	assert.Equal(t, `D:\code`, plainName(`\\?\D:\code`))
	assert.Equal(t, `\\nas\code\shop`, plainName(`\\?\UNC\nas\code\shop`))

	long := filepath.Join(Resolve(t.TempDir()), strings.Repeat("a", 150), strings.Repeat("b", 150))
	require.NoError(t, os.MkdirAll(long, 0o755))
	assert.Equal(t, long, Resolve(long))
}

func TestAPlaceholderIsAFileAndAJunctionIsNot(t *testing.T) {
	irregular := func(attributes uint32) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeIrregular, Sys: &syscall.Win32FileAttributeData{FileAttributes: attributes}}
	}
	folder := fstest.MapFS{
		"plain":       {},
		"placeholder": irregular(windows.FILE_ATTRIBUTE_REPARSE_POINT),
		"junction":    irregular(windows.FILE_ATTRIBUTE_REPARSE_POINT | windows.FILE_ATTRIBUTE_DIRECTORY),
		"link":        {Mode: fs.ModeSymlink},
		"folder":      {Mode: fs.ModeDir},
	}
	var files []string
	for name := range folder {
		info, err := folder.Lstat(name)
		require.NoError(t, err)
		if IsFile(info) {
			files = append(files, name)
		}
	}
	assert.ElementsMatch(t, []string{"plain", "placeholder"}, files)
}
