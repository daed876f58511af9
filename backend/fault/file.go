package fault

import (
	"errors"

	"aocitray/backend/platform/atomicfile"
)

// fromRefusedFile gives a code to what atomicfile reports. That package lies below this one, and has no codes.
func fromRefusedFile(refused *atomicfile.RefusedError) *Error {
	switch {
	case errors.Is(refused, atomicfile.ErrReadOnly):
		return New("file_read_only", "path", refused.Path)
	case errors.Is(refused, atomicfile.ErrUnfit):
		return New("file_unfit", "path", refused.Path, "megabytes", atomicfile.MaxReadMiB)
	default:
		return Wrap(refused.Reason, FileLocked, "path", refused.Path)
	}
}
