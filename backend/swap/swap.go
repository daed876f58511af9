// Package swap replaces programs that may be running. The caller stages the new file, writes the
// Replacement to its journal, and commits. Commit and Undo can each be repeated after a crash at any point.
package swap

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/minio/selfupdate"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/paths"
)

// renamesOver is true where a running program's name can go to another file in one step, so that
// its path is never empty. Windows only lets such a program move away.
const renamesOver = runtime.GOOS != "windows"

// Replacement is the replacement of one program.
type Replacement struct {
	Target string `json:"target"`
	// SHA256 is the hash of the new program.
	SHA256 string `json:"sha256"`
	// Aside is where the old program goes, or "" when there is none.
	Aside string `json:"aside,omitempty"`
}

// Stage copies the program at source, which must have that hash, to a hidden file beside target.
func Stage(source, sha256, target string) (Replacement, error) {
	f := Replacement{Target: target, SHA256: sha256}
	if paths.Exists(target) {
		f.Aside = newAside(target)
	}
	err := copyProgram(source, f.staged())
	if err == nil && !digest.Matches(f.staged(), sha256) {
		err = fault.New("program_altered", "path", source)
	}
	if err != nil {
		_ = os.Remove(f.staged())
	}
	return f, err
}

// staged is the name under which selfupdate looks for the new program.
func (f Replacement) staged() string { return hidden(f.Target) + "new" }

func hidden(target string) string {
	return filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".")
}

// newAside is unique, because Windows cannot reuse the name of a program that still runs.
func newAside(target string) string { return hidden(target) + "old-" + rand.Text()[:8] }

// copyProgram streams and syncs; selfupdate's own staging holds the program in memory and does not sync.
func copyProgram(source, target string) error {
	if err := crashpoint.Reach("write " + target); err != nil {
		return err
	}
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	_ = os.Remove(target) // In a shared folder, what is there may be somebody's link.
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}

// Commit puts the new program in place. Processes that run the old one go on undisturbed.
func (f Replacement) Commit() error {
	if digest.Matches(f.Target, f.SHA256) {
		return nil
	}
	if !digest.Matches(f.staged(), f.SHA256) {
		return fault.New("program_altered", "path", f.Target)
	}
	if !paths.Exists(f.Target) || f.linked() {
		return atomicfile.Rename(f.staged(), f.Target)
	}
	if f.Aside == "" || paths.Exists(f.Aside) {
		// Somebody else has put a file there since the journal was written.
		return fault.New("program_altered", "path", f.Target)
	}
	if err := crashpoint.Reach("swap " + f.Target); err != nil {
		return err
	}
	if renamesOver && os.Link(f.Target, f.Aside) == nil { // FAT drives have no links.
		return atomicfile.Rename(f.staged(), f.Target)
	}
	if selfupdate.CommitBinary(selfupdate.Options{TargetPath: f.Target, OldSavePath: f.Aside}) == nil {
		return nil
	}
	// selfupdate does not wait for an antivirus program to let go of a fresh file.
	if paths.Exists(f.Target) {
		if err := atomicfile.Rename(f.Target, f.Aside); err != nil {
			return err
		}
	}
	return atomicfile.Rename(f.staged(), f.Target)
}

// linked reports whether the old program has both its names.
func (f Replacement) linked() bool {
	target, _ := os.Lstat(f.Target)
	aside, _ := os.Lstat(f.Aside)
	return os.SameFile(target, aside)
}

// Undo brings back what was there before. A file that is neither the old nor the new is left alone.
func (f Replacement) Undo() error {
	if err := atomicfile.Remove(f.staged()); err != nil {
		return err
	}
	if f.Aside != "" && !paths.Exists(f.Aside) {
		return nil
	}
	if f.linked() {
		return atomicfile.Remove(f.Aside)
	}
	if digest.Matches(f.Target, f.SHA256) {
		if renamesOver && f.Aside != "" {
			return atomicfile.Rename(f.Aside, f.Target)
		}
		if err := atomicfile.Rename(f.Target, newAside(f.Target)); err != nil {
			return err
		}
	}
	if f.Aside == "" || paths.Exists(f.Target) {
		return nil
	}
	return atomicfile.Rename(f.Aside, f.Target)
}

// Leftovers lists the staged and set-aside files beside target.
func Leftovers(target string) []string {
	var found []string
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(target), entry.Name())
		if rest, ours := strings.CutPrefix(path, hidden(target)); ours && (rest == "new" || strings.HasPrefix(rest, "old-")) {
			found = append(found, path)
		}
	}
	return found
}

// Sweep removes the leftovers but those to keep. One that still runs on Windows stays for the next sweep.
func Sweep(target string, keep ...string) {
	for _, path := range Leftovers(target) {
		if !slices.Contains(keep, path) {
			_ = os.Remove(path)
		}
	}
}
