package scope

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/source"
)

func untidyFiles() map[string]string {
	return map[string]string{
		"AGENTS.md":               "Our rules.\r\n",
		"main.go":                 "package main\n\nfunc main() {}\n",
		"main_test.go":            "package main\n",
		"go.sum":                  "example.com/a v1.0.0 h1:x\n",
		"api/a.pb.go":             "package api\n",
		"api/b.pb.go":             "package api\n",
		"app/[locale]/page.tsx":   "export default 1\n",
		"app/[locale]/yarn.lock":  "# lock\n",
		"app/layout.tsx":          "export default 2\n",
		"app/a/b/c/旧 页面/deep.tsx": "export default 3\n",
		"photos/cat.png":          "\x89PNG\x00\x00",
		"data/large.csv":          strings.Repeat("1,2\n", source.MaxSize/4+1),
		"deploy/signing.txt":      "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat("QUJD", 16) + "\n-----END PRIVATE KEY-----\n",
		"pkg/__init__.py":         "",
		"review/STATE.md":         "Rewritten after every turn\n",
	}
}

func TestASurveyForetellsTheIndexByteForByte(t *testing.T) {
	ctx, program := t.Context(), aocitest.Program(t)
	root := gittest.New(t, "shop", untidyFiles())
	const attributes = "/aoci*.txt text eol=lf\n"
	setup := Setup{
		Root: root, Locale: "zh-CN", Adds: map[string][]byte{".gitattributes": []byte(attributes)},
		Choices: Choices{Exclude: []string{"app/[locale]", "app/a/b/c/旧 页面", "data"}, Include: []string{"api/b.pb.go"}},
	}
	survey, err := Surveyor{Program: program, Cache: t.TempDir()}.Survey(ctx, setup)
	require.NoError(t, err)
	assert.Empty(t, gittest.Git(t, root, "status", "--porcelain", "--ignored"))
	assert.Equal(t, []string{".gitattributes", "AGENTS.md", "api/b.pb.go", "app/layout.tsx", "main.go"}, pathsOf(survey.Wanted))
	assert.Equal(t, []GeneratedFile{{"api/a.pb.go", false}, {"api/b.pb.go", true}, {"go.sum", false}}, survey.Generated)
	assert.Equal(t, []string{"deploy/signing.txt"}, survey.Secret)
	assert.Greater(t, survey.TokenBudget, survey.IndexTokens)
	assert.Subset(t, survey.Folders, []Folder{
		{Path: "app/[locale]", Files: 1, Lines: 1, Unsent: 1},
		{Path: "app/a/b/c/旧 页面", Files: 1, Lines: 1},
		{Path: "data", Unsent: 1},
		{Path: "photos", Unsent: 1},
	})

	gittest.Write(t, root, ".gitattributes", attributes)
	repo := program.In(root)
	require.NoError(t, repo.Init(ctx, setup.Locale))
	require.NoError(t, Choose(ctx, repo, setup.Choices))
	indexed, err := repo.Indexed(ctx)
	require.NoError(t, err)
	assert.NotContains(t, indexed, "data/large.csv")
	assert.NotContains(t, indexed, "deploy/signing.txt")
	tree, err := source.Open(ctx, root)
	require.NoError(t, err)
	var sent []source.File
	for _, name := range indexed {
		if file, err := tree.Read(name); err == nil {
			sent = append(sent, file)
		}
	}
	assert.Equal(t, survey.Wanted, sent)
}

func TestOnlyNewNamesMakeASurveyAskAociAgain(t *testing.T) {
	root := gittest.New(t, "shop", untidyFiles())
	surveyor := Surveyor{Program: aocitest.StandIn(t), Cache: t.TempDir()}
	setup := Setup{Root: root, Locale: "en-US"}
	wanted := func() (paths []string, rehearsals int) {
		survey, err := surveyor.Survey(t.Context(), setup)
		require.NoError(t, err)
		kept, err := os.ReadDir(surveyor.Cache)
		require.NoError(t, err)
		return pathsOf(survey.Wanted), len(kept)
	}
	before, _ := wanted()

	setup.Choices = Choices{Exclude: []string{"app"}, Include: []string{"."}}
	gittest.Write(t, root, "pkg/__init__.py", "import os\n")
	after, rehearsals := wanted()
	assert.Equal(t, 1, rehearsals)
	assert.Contains(t, before, "app/layout.tsx")
	assert.Equal(t, []string{aoci.AgentsFile, "api/a.pb.go", "api/b.pb.go", "go.sum", "main.go", "pkg/__init__.py"}, after)

	gittest.Write(t, root, "new.go", "package main\n")
	after, rehearsals = wanted()
	assert.Equal(t, 2, rehearsals)
	assert.True(t, slices.Contains(after, "new.go"))
}

func TestNamesThatAociCannotQuoteBecomeGlobs(t *testing.T) {
	for _, c := range []struct {
		name          string
		isFile        bool
		pattern, kind string
	}{
		{"docs/旧 guide", false, "docs/旧 guide", "directory"},
		{"go.sum", true, "go.sum", "file"},
		{"app/[[...slug]]", false, "app/??...slug]]/**", "glob"},
		{"pages/[id].tsx", true, "pages/?id].tsx", "glob"},
		{"a*", false, "a?/**", "glob"},
		{"notes ", true, "notes?", "glob"},
	} {
		rule := ruleFor(c.name, c.isFile)
		assert.Equal(t, []string{c.pattern, c.kind}, []string{rule.Pattern, rule.Kind})
	}
}

func TestChoicesStayInsideTheRepository(t *testing.T) {
	clean, err := Choices{Exclude: []string{"docs/", "./docs", "a//b"}, Include: []string{"."}}.Clean()
	require.NoError(t, err)
	assert.Equal(t, Choices{Exclude: []string{"a/b", "docs"}, Include: []string{"."}}, clean)
	for _, bad := range []Choices{{Exclude: []string{"."}}, {Exclude: []string{"../x"}}, {Include: []string{"/etc"}}, {Include: []string{""}}} {
		_, err := bad.Clean()
		assert.Equal(t, "exclude_invalid", fault.Code(err), bad)
	}
}
