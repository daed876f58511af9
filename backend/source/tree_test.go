package source

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
)

// Put together here, so that this file is not taken for a key.
var keyBlock = "-----BEGIN PRIVATE " + "KEY-----\n" + strings.Repeat("Zm9v", 16) + "\n"

func open(t *testing.T, root string) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), root)
	require.NoError(t, err)
	return tree
}

// verdict is "" for a file that is read.
func verdict(t *testing.T, tree *Tree, file string) Reason {
	t.Helper()
	_, err := tree.Read(file)
	if Withheld(err) == "" {
		assert.NoError(t, err, file)
	}
	return Withheld(err)
}

func link(t *testing.T, target, name string) {
	t.Helper()
	require.NoError(t, os.RemoveAll(name))
	_ = os.Symlink(target, name)
	if _, err := os.Readlink(name); err != nil {
		t.Skip("this account may not make links")
	}
}

func TestEachFileIsReadOrWithheldForItsReason(t *testing.T) {
	files := map[string]string{
		".gitignore": "*.gen\nout/\n",
		"empty.go":   "",
		"photo.png":  "\x89PNG\x00",
		"large.txt":  strings.Repeat("x", MaxSize+1),
		"deploy.txt": keyBlock,
		"gcp.json":   `{"a": "` + strings.ReplaceAll(keyBlock, "\n", `\n`) + `"}`,
	}
	want := map[string]Reason{"empty.go": Empty, "photo.png": Binary, "large.txt": TooLarge, "deploy.txt": Secret, "gcp.json": Secret}
	for names, reason := range map[string]Reason{
		"ok.go .env.example 文档/说明.md app/[locale]/page.tsx logo.svg": "",
		"a.gen out/deep/a.go node_modules/x/a.js .aoci/config.json":  Outside,
		`.env sub/.env.local sub/.ENV prod.env .env.bak .netrc .npmrc credentials credentials.json secrets.yaml
			a.pem a.key a.key.bak a.p12 a.jks id_rsa id_ed25519 .ssh/config db/password.txt db_root_password.txt`: Secret,
	} {
		for name := range strings.FieldsSeq(names) {
			files[name], want[name] = "text\n", reason
		}
	}
	root := gittest.New(t, "shop", files)
	want["gone.go"], want["ok.go/below"], want["out"] = Missing, Missing, Outside
	want[".git/config"], want["../shop/ok.go"], want["./ok.go"], want["/ok.go"], want[""] = Outside, Outside, Outside, Outside, Outside

	tree := open(t, root)
	for file, reason := range want {
		assert.Equal(t, reason, verdict(t, tree, file), file)
	}
	assert.Equal(t, []string{
		".env.example", ".gitignore", "app/[locale]/page.tsx", "deploy.txt", "empty.go", "gcp.json",
		"large.txt", "logo.svg", "ok.go", "photo.png", "文档/说明.md",
	}, tree.Paths())
}

func TestIgnoringIsJudgedWhenTheFileIsRead(t *testing.T) {
	root := gittest.New(t, "shop", map[string]string{"tracked.conf": "a\n"})
	for _, file := range []string{"deep/er/a.txt", "b.txt"} {
		gittest.Write(t, root, file, "a\n")
	}
	tree := open(t, root)
	for _, file := range tree.Paths() {
		require.Empty(t, verdict(t, tree, file))
	}

	gittest.Write(t, root, "deep/.gitignore", "a.txt\n")
	assert.Equal(t, Outside, verdict(t, tree, "deep/er/a.txt"))
	gittest.Write(t, root, ".git/info/exclude", "b.txt\n*.conf\n")
	assert.Equal(t, Outside, verdict(t, tree, "b.txt"))
	assert.Empty(t, verdict(t, tree, "tracked.conf"))
	gittest.Git(t, root, "rm", "--cached", "tracked.conf")
	assert.Equal(t, Outside, verdict(t, tree, "tracked.conf"))

	gittest.Write(t, root, "new/c.txt", "a\n")
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { assert.Empty(t, verdict(t, tree, "new/c.txt")) })
	}
	readers.Wait()
}

func TestAnotherRepositorysFilesAreWithheld(t *testing.T) {
	root := gittest.New(t, "shop", map[string]string{"later/a.go": "a\n"})
	inner := gittest.New(t, "inner", map[string]string{"b.go": "b\n"})
	gittest.Git(t, root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", inner, "module")
	gittest.Git(t, root, "clone", "--quiet", inner, "cloned")
	tree := open(t, root)
	gittest.Git(t, filepath.Join(root, "later"), "init", "--quiet")

	for _, file := range []string{"module", "module/b.go", "module/.git", "cloned/b.go", "cloned/.git/config", "later/a.go"} {
		assert.Equal(t, Outside, verdict(t, tree, file), file)
	}
	require.NoError(t, os.Remove(filepath.Join(root, "module", ".git")))
	assert.Equal(t, Outside, verdict(t, tree, "module/b.go"))
}

func TestLinksAreWithheldEvenWhenMadeAfterTheListing(t *testing.T) {
	root := gittest.New(t, "shop", map[string]string{"far/a.go": "a\n", "near/config": "a\n", "b.go": "b\n", "c.go": "c\n", ".env": "A=1\n"})
	elsewhere := t.TempDir()
	gittest.Write(t, elsewhere, "a.go", "outside\n")
	tree := open(t, root)
	link(t, elsewhere, filepath.Join(root, "far"))
	link(t, ".git", filepath.Join(root, "near"))
	link(t, filepath.Join(elsewhere, "a.go"), filepath.Join(root, "b.go"))
	link(t, ".env", filepath.Join(root, "c.go"))

	for _, file := range []string{"far/a.go", "near/config", "b.go", "c.go"} {
		assert.Equal(t, Outside, verdict(t, tree, file), file)
	}
}
