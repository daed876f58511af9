package backend_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// order lists the folders of backend from the top down. Each may import itself and those after it.
var order = []string{
	"engine",
	"monitor", "crash",
	"brief", "atlas",
	"autoupdate", "author", "spend",
	"project",
	"gateway", "notes", "search", "database", "release", "update", "scope", "resultsize",
	"dsh", "usage", "worktree", "agents",
	"index",
	"source",
	"link", "desktop", "secrets", "download", "archive", "swap",
	"aoci", "git", "store", "state", "progress", "fault", "i18n", "buildinfo",
	"platform",
}

func TestImportsRunDownTheLayout(t *testing.T) {
	for file, imports := range shippedImports(t) {
		folder, _, _ := strings.Cut(file, "/")
		place := slices.Index(order, folder)
		if !assert.NotEqual(t, -1, place, "give backend/%s its place in the order", folder) {
			continue
		}
		for _, imported := range imports {
			target, _, _ := strings.Cut(strings.TrimPrefix(imported, "aocitray/backend/"), "/")
			assert.True(t, slices.Contains(order[place:], target), "backend/%s imports %s, which is not below it", file, imported)
		}
	}
}

// shippedImports gives the packages of ours that each file imports, for every system.
// Tests, their data and their kits ship in nothing, and are left out.
func shippedImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (strings.HasSuffix(path, "test") || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var ours []string
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if strings.HasPrefix(imported, "aocitray/") {
				ours = append(ours, imported)
			}
		}
		imports[filepath.ToSlash(path)] = ours
		return nil
	})
	require.NoError(t, err)
	require.NotEmpty(t, imports)
	return imports
}

// roles are the type names that mean the same in every package that has one.
var roles = []string{"Account", "Manager", "Notifier", "Options", "Plan", "Repo", "Report", "Request", "Result", "Service"}

var exportedType = regexp.MustCompile(`(?m)^type ([A-Z]\w*)`)

func TestAnExportedTypesNameHasOneMeaning(t *testing.T) {
	owners := map[string]string{}
	for file := range shippedImports(t) {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range exportedType.FindAllStringSubmatch(string(text), -1) {
			name, folder := match[1], filepath.Dir(file)
			if owner, taken := owners[name]; taken && !slices.Contains(roles, name) {
				assert.Equal(t, owner, folder, "both have a type called %s", name)
			}
			owners[name] = folder
		}
	}
}
