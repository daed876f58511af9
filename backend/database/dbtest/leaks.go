package dbtest

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FilesWithPassword searches every file below the folders.
func FilesWithPassword(t testing.TB, folders ...string) (found []string) {
	t.Helper()
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(Marker)) {
					found = append(found, path)
				}
			}
			return err
		}))
	}
	return found
}
