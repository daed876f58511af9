//go:build !windows

package atomicfile

import "os"

func isLocked(error) bool { return false }

// syncFolder makes a rename survive a power cut, where the file system can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// copyAccessList has nothing to do: here it is the mode that is kept.
func copyAccessList(_, _ string) error { return nil }
