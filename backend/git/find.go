package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
)

var (
	finding sync.Mutex
	// addedDir is the folder that Find put on our PATH, if it had to.
	addedDir string
)

// Find returns the git program. One found off PATH is put on our own PATH, because aoci,
// as our child, must find it too. It looks afresh each time, so a new install is noticed.
func Find() (string, error) {
	finding.Lock()
	defer finding.Unlock()
	if program, err := exec.LookPath("git"); err == nil {
		return program, nil
	}
	for _, program := range usualPlaces() {
		if paths.Exists(program) {
			addedDir = filepath.Dir(program)
			return program, os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+addedDir)
		}
	}
	return "", fault.New(fault.GitMissing)
}

// OffPathDir returns Git's folder when programs that we did not start would not find it.
func OffPathDir() string {
	_, _ = Find()
	finding.Lock()
	defer finding.Unlock()
	return addedDir
}
