package search

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/source"
)

// Put together here, so that this file is not taken for a key.
var keyBlock = "-----BEGIN PRIVATE " + "KEY-----\n" + strings.Repeat("Zm9v", 16) + "\n"

func TestOnlyPlainUnignoredFilesAreRead(t *testing.T) {
	const text = "marker\n"
	files := map[string]string{
		"ok.go": text, ".env.example": text, "pem.go": text + `const header = "-----BEGIN PRIVATE KEY-----"`, "build/task.go": text,
		".gitignore": "*.gen\nout/\n", "a.gen": text, "out/deep/a.go": text, "node_modules/x/a.js": text,
		"binary.dat": text + "\x00", "large.txt": text + strings.Repeat("x ", source.MaxSize/2),
		"deploy.txt": text + keyBlock, "account.json": `{"marker": "` + strings.ReplaceAll(keyBlock, "\n", `\n`) + `"}`,
	}
	for name := range strings.FieldsSeq(`.env sub/.env.local sub/.ENV prod.env .env.bak .netrc .npmrc .pypirc credentials credentials.json
		credential.json secrets.yaml a.pem a.key a.key.bak a.p12 a.pfx a.jks a.keystore id_rsa id_ed25519 .ssh/config .aoci/config.json`) {
		files[name] = text
	}
	s := start(t, files)
	gittest.Write(t, s.root, "untracked.go", text)
	gittest.Write(t, s.root, "out/forced.go", text)
	gittest.Git(t, s.root, "add", "--force", "out/forced.go")
	assert.ElementsMatch(t, []string{"ok.go", ".env.example", "pem.go", "build/task.go", "untracked.go", "out/forced.go"}, s.paths("marker"))

	postings, err := s.pool.open[s.dir()].read([]term{termOf("marker")})
	require.NoError(t, err)
	assert.Len(t, postings[0], 6, "the others must not be in the index either")
}

func TestLinksAreNotFollowed(t *testing.T) {
	s := start(t, map[string]string{"lib/a.go": "// inside\n", "b.go": "// inside\n", ".env": "outside\n"})
	assert.Len(t, s.paths("inside"), 2)
	outside := t.TempDir()
	gittest.Write(t, outside, "a.go", "// inside outside\n")
	gittest.Write(t, outside, "index.txt", "===/x/===\nc.go[A1T]: F:outside\n")
	gittest.Write(t, s.root, "c.go", "// plain\n")
	for link, target := range map[string]string{
		"lib": outside, "b.go": filepath.Join(outside, "a.go"), "env.go": ".env", "aoci.code.txt": filepath.Join(outside, "index.txt"),
	} {
		require.NoError(t, os.RemoveAll(filepath.Join(s.root, link)))
		if os.Symlink(target, filepath.Join(s.root, link)) != nil || !isLink(filepath.Join(s.root, link)) {
			t.Skip("this account may not make links")
		}
	}
	// The index has not looked at the disk again yet.
	answer, err := s.pool.search(t.Context(), s.store, Question{Root: s.root, Query: "inside outside"})
	require.NoError(t, err)
	assert.Empty(t, answer.Results)
	assert.Empty(t, s.another().paths("inside outside"))
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func TestNestedRepositoriesAreLeftOut(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// marker\n"})
	inner := gittest.New(t, "inner", map[string]string{"b.go": "// marker\n"})
	gittest.Git(t, s.root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", inner, "module")
	assert.Equal(t, []string{"a.go"}, s.paths("marker"))
	gittest.Git(t, s.root, "clone", "--quiet", inner, "cloned")
	require.NoError(t, os.Remove(filepath.Join(s.root, "module", ".git")))
	assert.Equal(t, []string{"a.go"}, s.paths("marker"))
	assert.Equal(t, []string{"a.go"}, s.another().paths("marker"))
}

func TestSearchWritesNothingInTheRepositoryAndNoSourceTextOutside(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// unmistakable\n"})
	snapshot := func(dir string) map[string]string {
		files := map[string]string{}
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			require.NoError(t, err)
			info, err := entry.Info()
			content, _ := os.ReadFile(path)
			files[path] = info.ModTime().String() + string(content)
			return err
		}))
		return files
	}
	before := snapshot(s.root)
	assert.Len(t, s.paths("unmistakable"), 1)
	assert.Equal(t, before, snapshot(s.root))
	for path, content := range snapshot(s.store.Dir) {
		assert.NotContains(t, content, "unmistak", path)
	}
}

func TestAMaskedValueCannotBeSearchedFor(t *testing.T) {
	s := start(t, map[string]string{"run.sh": "export DB_PASSWORD=swordfish\n"})
	assert.Empty(t, s.paths("swordfish"))
	assert.Equal(t, "export DB_PASSWORD=•••", s.find("password")[0].Excerpt)
}

func TestChineseIsFoundInAnyEncoding(t *testing.T) {
	const text = "// 扣减库存：下单成功以后，从仓库的可用数量中减去购买的数量。\r\n"
	files := map[string]string{"utf8.java": text}
	for name, charset := range map[string]encoding.Encoding{
		"gbk.java": simplifiedchinese.GBK, "utf16.java": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		files[name], _ = charset.NewEncoder().String(text)
	}
	hits := start(t, files).find("扣减库存")
	require.Len(t, hits, 3)
	for _, hit := range hits {
		assert.Equal(t, strings.TrimSpace(text), hit.Excerpt, hit.Path)
	}
}

func TestExcerptsHideCredentials(t *testing.T) {
	token := strings.Repeat("a1B", 12)
	s := start(t, map[string]string{
		"app.yaml": "db_password: hunter22\nurl: postgres://app:hunter33@db/shop\ntoken: ${TOKEN}\n",
		"app.go":   "var password = \"hunter44\"\nuse(\"ghp_" + token + "\")\npassword := read()\x1b[2J\n",
	})
	excerpts := map[string]string{}
	for _, result := range s.find("password") {
		excerpts[result.Path] = result.Excerpt
	}
	assert.Equal(t, map[string]string{
		"app.yaml": "db_password: •••\nurl: postgres://app:•••@db/shop\ntoken: ${TOKEN}",
		"app.go":   "var password = \"•••\"\nuse(\"•••\")\npassword := read() [2J",
	}, excerpts)
}

func TestOnlyAFileThatMayBeFoundIsOpened(t *testing.T) {
	s := start(t, map[string]string{"a.py": "password = 'hunter2'\n", ".env": "A=1\n"})
	text, err := Text(t.Context(), s.root, "a.py")
	require.NoError(t, err)
	assert.Equal(t, "password = '•••'\n", text)
	for _, path := range []string{".env", ".git/config", "../" + filepath.Base(s.root) + "/a.py", "gone.py"} {
		_, err := Text(t.Context(), s.root, path)
		assert.Equal(t, "search_file_gone", fault.Code(err), path)
	}
}
