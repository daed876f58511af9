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

// copyAccessList gives a draft the access list of the file that it will replace. A renamed file
// brings its own list, which is only what the folder hands down. ReplaceFile would keep the old
// one, but it takes two renames, and between them there is no file.
func copyAccessList(original, draft string) error {
	security, err := windows.GetNamedSecurityInfo(original, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || security == nil {
		return nil // The file is new, or its drive has no access lists.
	}
	list, _, err := security.DACL()
	if err != nil || list == nil {
		return nil
	}
	control, _, err := security.Control()
	if err != nil {
		return err
	}
	if control&windows.SE_DACL_PROTECTED != 0 {
		// Someone has shut out the people whom the folder admits. Failing is better than letting them in.
		return setAccessList(draft, list, windows.PROTECTED_DACL_SECURITY_INFORMATION)
	}
	// Many shares let people write files but not access lists.
	_ = setAccessList(draft, list, windows.UNPROTECTED_DACL_SECURITY_INFORMATION)
	return nil
}

func setAccessList(path string, list *windows.ACL, inheritance windows.SECURITY_INFORMATION) error {
	return windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, list, nil)
}
