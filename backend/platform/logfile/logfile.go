// Package logfile sends the log of all our processes to one file of bounded size.
package logfile

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
)

const (
	name    = "aoci-tray.log"
	maxSize = 1 << 20
)

// Use makes slog write into dir. Nothing is created before the first line.
func Use(dir string) {
	slog.SetDefault(slog.New(slog.NewTextHandler(appender(filepath.Join(dir, name)), nil)).With("pid", os.Getpid()))
}

// appender opens the file for each line: lines are rare, and Windows cannot rename an open file.
type appender string

func (a appender) Write(line []byte) (int, error) {
	path := string(a)
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		_ = os.Rename(path, path+".1")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
