package git_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestAHooksVariablesDoNotRedirectOtherRepositories(t *testing.T) {
	machinetest.Isolate(t)
	hooked, other := gittest.New(t, "hooked", gittest.Sample()), gittest.New(t, "other", map[string]string{"only.go": ""})
	t.Setenv("GIT_DIR", filepath.Join(hooked, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(hooked, ".git", "index"))
	git.LeaveCallersRepository()
	files, err := git.Repo{Root: other}.Files(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"only.go"}, files)
}

// bloblessClone has a.txt as "1", "2" and "3" in its history, and the bytes of "1" and "3" alone.
func bloblessClone(t *testing.T) git.Repo {
	machinetest.Isolate(t)
	origin := gittest.New(t, "origin", map[string]string{"a.txt": "1"})
	for _, text := range []string{"2", "3"} {
		gittest.Write(t, origin, "a.txt", text)
		gittest.Commit(t, origin, text)
	}
	gittest.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	clone := git.Repo{Root: filepath.Join(t.TempDir(), "克隆")}
	gittest.Git(t, origin, "clone", "--quiet", "--no-local", "--filter=blob:none", ".", clone.Root)
	_, err := clone.Feed(t.Context(), []byte("1"), "hash-object", "-w", "--stdin")
	require.NoError(t, err)
	return clone
}

func TestEarlierVersionsPassOverWhatAPartialCloneLacks(t *testing.T) {
	var seen []string
	err := bloblessClone(t).EarlierVersions(t.Context(), []string{"a.txt"}, 10, func(_ string, content []byte) bool {
		seen = append(seen, string(content))
		return false
	})

	require.NoError(t, err)
	assert.Equal(t, []string{"3", "1"}, seen)
}

func TestACommitIsFoundPastWhatAPartialCloneLacks(t *testing.T) {
	clone := bloblessClone(t)
	first := git.Staged{Path: "a.txt", Blob: clone.ID(t.Context(), "HEAD~2:a.txt")}

	found, err := clone.CommitWith(t.Context(), []git.Staged{first})

	require.NoError(t, err)
	assert.Equal(t, gittest.Git(t, clone.Root, "rev-parse", "HEAD~2"), found)
}

func TestTheLogIsReadAsUTF8WhateverThePersonPrintsItIn(t *testing.T) {
	machinetest.Isolate(t)
	root := gittest.New(t, "demo", nil)
	gittest.Write(t, root, "a.txt", "1")
	gittest.Commit(t, root, "更新 索引")
	gittest.Git(t, root, "config", "i18n.logOutputEncoding", "GBK")

	commits, err := git.Repo{Root: root}.Log(t.Context(), 5, []string{"main"}, "a.txt")

	require.NoError(t, err)
	require.Len(t, commits, 1)
	assert.Equal(t, []string{"main", "更新 索引"}, []string{commits[0].Branch, commits[0].Subject})
}
