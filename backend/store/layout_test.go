package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheLayoutNamesThingsInTheDataFolder(t *testing.T) {
	named := regexp.MustCompile(`(?:\b(?:s|data|[sS]tore)\.Path\(|LockPath\(|NewDoc(?:\[\w+\])?\([\w.]+, )("[^"]*"|[\w.]+)[^\n]*`)
	seen := 0
	for _, top := range []string{"../../app", "../../backend"} {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && (strings.HasSuffix(path, "test") || entry.Name() == "testdata") {
				return fs.SkipDir
			}
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range named.FindAllStringSubmatch(string(source), -1) {
				seen++
				if strings.HasPrefix(match[1], `"`) {
					assert.Fail(t, "give this name a constant in store/layout.go", "%s: %s", path, match[0])
				}
			}
			return err
		})
		require.NoError(t, err)
	}
	assert.Positive(t, seen)
}
