//go:build crashpoints

package crashpoint

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
)

var reached atomic.Int64

// Reach obeys AOCI_TRAY_CRASH="<kill|full|locked|unsupported|count>:<n>" at the nth moment,
// and says so on stderr. "count" only lists the moments.
func Reach(name string) error {
	kind, at, _ := strings.Cut(os.Getenv("AOCI_TRAY_CRASH"), ":")
	n := fmt.Sprint(reached.Add(1))
	if kind != "count" && n != at {
		return nil
	}
	fmt.Fprintf(os.Stderr, "crashpoint %s %s\n", n, name)
	switch kind {
	case "kill":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	case "full":
		return &fs.PathError{Op: "write", Path: name, Err: syscall.ENOSPC}
	case "locked":
		return &fs.PathError{Op: "rename", Path: name, Err: fs.ErrPermission}
	case "unsupported":
		return &fs.PathError{Op: "rename", Path: name, Err: syscall.Errno(50)} // Windows' "not supported"
	}
	return nil
}
