package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Append adds to a file of our own, or creates it and its folders, and returns once the data is on
// the disk. A crash keeps what the file held, but may leave only a part of the data after it.
func Append(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
