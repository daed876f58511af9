package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
)

// Paths are typed as on Windows: with backslashes, and in any letter case.
func TestATeamsWorkInTheWindowsBuild(t *testing.T) {
	wine := newWindowsMachine(t)
	const root = `C:\我的 code\Shop`

	// A teammate on Linux has made the index, and changed it on a branch. Our Git writes CRLF.
	program, folder := aocitest.StandIn(t), wine.Path(root)
	theirs := aocitest.IndexedWith(t, program, "theirs", map[string]string{
		".gitattributes": "* text=auto\n", "Docs/说明.md": "说明\n", "lib/Tax.go": "package lib\n", "src/cart.go": "package src\n",
	})
	gittest.Git(t, theirs, "clone", "--quiet", "--config=core.autocrlf=true", "--config=core.fileMode=false",
		"--config=user.name=Us", "--config=user.email=us@example.invalid", theirs, folder)
	require.Contains(t, gittest.Read(t, folder, aoci.CodeFile), "\r\n")
	gittest.Write(t, theirs, "src/cart.go", "package src // theirs\n")
	aocitest.Fill(t, program, theirs)
	gittest.Commit(t, theirs, "Their work")

	wine.must("install", "--use", desktoptest.WindowsPath(aocitest.Build(t, "windows", aocitest.Version)))
	wine.must("attach", root)
	wine.must("set", "shop", "notes=team")
	assert.Contains(t, wine.must("entries", "shop", `.\docs\`), "Docs/说明.md")
	assert.Contains(t, wine.must("call", "aoci_brief", "project=shop", "folder=LIB"), "Tax.go")
	wine.must("call", "note_publish", "project=shop", "title=Cents", "summary=Whole numbers", "body=No floats", `files=["lib\\tax.go"]`)

	// The memory has the entries of a moved folder, so no model is needed.
	gittest.Git(t, folder, "mv", "lib", "Money")
	gittest.Git(t, folder, "commit", "--quiet", "--message", "Our work")
	wine.must("update-index", "shop", "--yes")
	assert.Contains(t, wine.must("call", "note_search", "project=shop", "query=", `files=["money"]`), `"status":"proposed"`)

	require.NoError(t, os.WriteFile(filepath.Join(folder, ".git", "hooks", "commit-msg"), []byte("#!/bin/sh\necho 已审 >>\"$1\"\n"), 0o755))
	wine.must("save", "shop", "--message", `保存 "index" & notes`)
	assert.Equal(t, "保存 \"index\" & notes\n已审", gittest.Git(t, folder, "log", "-1", "--format=%B"))
	assert.Empty(t, gittest.Git(t, folder, "status", "--porcelain"))

	_, err := git.Repo{Root: folder}.Run(t.Context(), "pull", "--quiet", "--no-rebase")
	require.Error(t, err)
	assert.Contains(t, wine.must("combine", "shop", "--json"), `"state":"aligned"`)
	gittest.Git(t, folder, "commit", "--quiet", "--no-edit")

	preview := wine.must("scope", "shop", "--leave-out", "DOCS", "--dry-run", "--json")
	assert.Contains(t, preview, `"leaves":["Docs/说明.md"]`)

	// Git for Windows notes a worktree with a drive and forward slashes.
	beside := wine.Path(`C:\我的 code\Next`)
	gittest.Git(t, folder, "worktree", "add", "--quiet", "-b", "功能", beside)
	gittest.Write(t, beside, ".git", "gitdir: C:/我的 code/Shop/.git/worktrees/Next\n")
	gittest.Write(t, folder, ".git/worktrees/Next/gitdir", "C:/我的 code/Next/.git\n")
	assert.JSONEq(t, `{"worktrees": [{"root": "C:\\我的 code\\Next", "branch": "功能", "has_index": true}]}`, wine.must("worktrees", "shop", "--json"))

	assert.Contains(t, wine.must("spend", "shop", "--json"), `"reused":1,`)
}
