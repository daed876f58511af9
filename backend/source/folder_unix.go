//go:build unix

package source

import (
	"time"

	"golang.org/x/sys/unix"
)

// readFolder yields what is in a folder, without following links. It calls the system directly
// because a query after a pause looks at every file, and package os takes twice as long.
func readFolder(path string, buffer []byte, yield func(name string, info fileInfo)) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	for {
		size, err := unix.ReadDirent(fd, buffer)
		if size <= 0 || err != nil {
			return
		}
		_, _, names := unix.ParseDirent(buffer[:size], -1, nil)
		for _, name := range names {
			var stat unix.Stat_t
			if unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
				continue
			}
			if mode := stat.Mode & unix.S_IFMT; mode == unix.S_IFREG || mode == unix.S_IFDIR {
				// Unlike the time of modification, that of change cannot be set back.
				yield(name, fileInfo{folder: mode == unix.S_IFDIR, size: stat.Size, changed: time.Unix(stat.Ctim.Unix())})
			}
		}
	}
}
