package atomicfile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Replacing a file that is open elsewhere is reported as "access denied".
func isLocked(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// syncFolder has nothing to do: Windows cannot flush a folder, and NTFS journals the rename.
func syncFolder(string) {}
