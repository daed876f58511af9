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
