package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/platform/paths"
)

// locate checks all that the disk can tell without Git: that the path has no forbidden name,
// and leads through plain folders of this repository to a plain file.
func locate(root, file string) (fs.FileInfo, error) {
	if reason := WithheldByName(file); reason != "" {
		return nil, withheldError{file, reason}
	}
	names := strings.Split(file, "/")
	at := root
	for _, folder := range names[:len(names)-1] {
		at = filepath.Join(at, folder)
		info, err := os.Lstat(at)
		switch {
		case err != nil:
			return nil, missingOr(err, file)
		case info.Mode().IsRegular():
			return nil, withheldError{file, Missing}
		case !info.IsDir(), isRepository(at): // Neither a link nor a junction is a folder to Lstat.
			return nil, withheldError{file, Outside}
		}
	}
	info, err := os.Lstat(filepath.Join(root, file))
	if err != nil {
		return nil, missingOr(err, file)
	}
	if !paths.IsFile(info) {
		return nil, withheldError{file, Outside}
	}
	return info, nil
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

func missingOr(err error, file string) error {
	if errors.Is(err, fs.ErrNotExist) {
		return withheldError{file, Missing}
	}
	return err
}

// readLocated reads a file that locate found.
func readLocated(root, file string, info fs.FileInfo) (File, error) {
	if info.Size() > MaxSize {
		return File{}, withheldError{file, TooLarge}
	}
	// Even a link that was made a moment ago cannot lead this out of the repository.
	opened, err := os.OpenInRoot(root, file)
	if err != nil {
		return File{}, missingOr(err, file)
	}
	defer opened.Close()
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(opened, MaxSize+1)); err != nil {
		return File{}, err
	}
	return Decode(file, raw.Bytes())
}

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
	return isBinaryToAoci(start)
}
