package worktree

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

func attached(roots ...string) (projects store.Projects) {
	for _, root := range roots {
		projects.Items = append(projects.Items, store.Project{Slug: filepath.Base(root), Root: root})
	}
	return projects
}

func add(t *testing.T, repository, name string, flags ...string) string {
	root := filepath.Join(paths.Resolve(t.TempDir()), name)
	gittest.Git(t, repository, append([]string{"worktree", "add", "--quiet", root}, flags...)...)
	return root
}

func TestAWorktreeIsServedAsItsProjectWithItsOwnRoot(t *testing.T) {
	shop := gittest.New(t, "shop", gittest.Sample())
	beside := add(t, shop, "购物 车", "-b", "fix/购物车")
	inside := filepath.Join(shop, "trees", "inside")
	gittest.Git(t, shop, "worktree", "add", "--quiet", "--detach", inside)
	gittest.Write(t, inside, "aoci.txt", "")
	// Git 2.48 can write the ties as relative paths, and an editor may change their line ends.
	require.NoError(t, os.Remove(filepath.Join(inside, ".git")))
	gittest.Write(t, inside, ".git", "gitdir: ../../.git/worktrees/inside\r\n")
	gittest.Write(t, shop, ".git/worktrees/inside/gitdir", "../../../trees/inside/.git\n")
	projects := attached(shop)

	for path, root := range map[string]string{beside: beside, beside + "/src/not/yet.go": beside, inside + "/src": inside} {
		p, found := Containing(projects, path)
		require.True(t, found, path)
		assert.Equal(t, store.Project{Slug: "shop", Root: root, MainRoot: shop}, p)
	}
	p, _ := Containing(projects, shop+"/trees")
	assert.Equal(t, projects.Items[0], p)
	assert.Equal(t, []Worktree{{Root: inside, HasIndex: true}, {Root: beside, Branch: "fix/购物车"}}, Of(projects, p))
}

func TestOnlyAFolderThatTheRepositoryKnowsIsItsWorktree(t *testing.T) {
	shop := gittest.New(t, "shop", gittest.Sample())
	kept, deleted, reused := add(t, shop, "kept"), add(t, shop, "deleted"), add(t, shop, "reused")
	copied := filepath.Join(t.TempDir(), "copied")
	require.NoError(t, os.CopyFS(copied, os.DirFS(kept)))
	require.NoError(t, os.RemoveAll(deleted))
	require.NoError(t, os.Remove(filepath.Join(reused, ".git")))
	gittest.Git(t, reused, "init", "--quiet")
	gittest.Git(t, kept, "init", "--quiet", "nested")
	gittest.Write(t, kept, "damaged/.git", "")
	ofAnother := add(t, gittest.New(t, "another", gittest.Sample()), "tree")
	projects := attached(shop)

	for _, path := range []string{copied, deleted, reused, kept + "/nested", kept + "/damaged", ofAnother} {
		_, found := Containing(projects, path)
		assert.False(t, found, path)
	}
	assert.Equal(t, []Worktree{{Root: kept, Branch: "kept"}}, Of(projects, projects.Items[0]))
}

func TestAnAttachedWorktreeIsAProjectOfItsOwn(t *testing.T) {
	shop := gittest.New(t, "shop", gittest.Sample())
	own, other := add(t, shop, "own"), add(t, shop, "other")
	both := attached(own, shop)

	p, _ := Containing(both, own)
	assert.Equal(t, both.Items[0], p)
	assert.Empty(t, Of(both, p))
	assert.Equal(t, []Worktree{{Root: other, Branch: "other"}}, Of(both, both.Items[1]))

	// So it is with a bare repository, which has nothing but worktrees.
	p, _ = Containing(attached(own), other)
	assert.Equal(t, store.Project{Slug: "own", Root: other, MainRoot: own}, p)
}
