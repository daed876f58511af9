package source

import (
	"bytes"
	"io"
	"os"

	"aocitray/backend/platform/paths"
)

// TakesNoEntry reports whether the file at an absolute path is one that aoci keeps no entry for:
// empty, too large, or binary. It reads only the file's start, and gives none of it away.
func TakesNoEntry(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !paths.IsFile(info) {
		return false
	}
	if info.Size() == 0 || info.Size() > MaxSize {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, binaryWindow))
	return bytes.IndexByte(start, 0) >= 0
}
