package paths

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// finalPath asks Windows for the name of what a path leads to, as Git does.
// filepath.EvalSymlinks follows neither junctions nor substituted drives.
func finalPath(path string) (string, error) {
	// With no access asked for, a locked file opens too, and a cloud placeholder is not downloaded.
	const everySharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	handle, err := windows.CreateFile(name, 0, everySharing, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // Nothing was written.

	buffer := make([]uint16, windows.MAX_PATH)
	length, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], uint32(len(buffer)), 0)
	if err == nil && int(length) >= len(buffer) {
		buffer = make([]uint16, length+1)
		_, err = windows.GetFinalPathNameByHandle(handle, &buffer[0], uint32(len(buffer)), 0)
	}
	if err != nil {
		// The drivers of some RAM disks and cloud drives do not know their own letter.
		return filepath.EvalSymlinks(path)
	}
	return plainName(windows.UTF16ToString(buffer)), nil
}

// plainName takes off the prefix that Windows gives a final path.
func plainName(final string) string {
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share
	}
	return strings.TrimPrefix(final, `\\?\`)
}

// isJunction tells a junction from a placeholder for a file. Go calls both irregular, and neither a folder.
func isJunction(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0
}
