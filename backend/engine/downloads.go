package engine

import (
	"os"
	"path/filepath"

	"aocitray/backend/platform/atomicfile"
)

// DownloadsDir is where files that the person asks for are put.
func DownloadsDir() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, "Downloads")
}

// SaveDownload puts a file in DownloadsDir, and returns its path.
func SaveDownload(name string, data []byte) (string, error) {
	path := filepath.Join(DownloadsDir(), name)
	return path, atomicfile.Write(path, data, 0o600)
}
