package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lists"
)

// Version is the index's files at one moment, by their names in the repository. They only make
// sense together, and a missing file is part of the version too.
type Version map[string][]byte

// readFiles collects a version from anywhere. read gives fs.ErrNotExist for a missing file.
func readFiles(names []string, read func(name string) ([]byte, error)) (Version, error) {
	version := Version{}
	for _, name := range names {
		data, err := read(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		version[name] = data
	}
	return version, nil
}

// Version reads the index as it is now, with whatever an unfinished write has left.
func (f Files) Version() (Version, error) {
	names := slices.Concat(aoci.IndexFiles(), f.receipts(), f.scratchFiles())
	return readFiles(names, func(name string) ([]byte, error) { return atomicfile.Read(f.Path(name)) })
}

// Restorable is false for an index without its baseline, which would hide drift.
func (v Version) Restorable() bool { return v[aoci.CodeFile] != nil && v[aoci.BaselineFile] != nil }

// SameFile reports whether two versions agree on a file, whatever its line ends.
func (v Version) SameFile(other Version, name string) bool {
	return bytes.Equal(plainText(v[name]), plainText(other[name]))
}

// InStep reports whether the code volume is the one that the baseline was saved with. After a merge
// by hand it is not, and nobody knows which bytes its entries describe.
func (v Version) InStep() bool {
	return v.Restorable() && ContentOf(v[aoci.CodeFile]) == v.Contents()[aoci.CodeFile]
}

// Contents returns the content that the baseline names for each file, by path.
func (v Version) Contents() map[string]string {
	contents, _ := NewSeries().readBaseline(plainText(v[aoci.BaselineFile]))
	return contents
}

// Locale is the language that the version is written in.
func (v Version) Locale() string {
	var config Config
	_ = json.Unmarshal(asUTF8(v[aoci.ConfigFile]), &config)
	return config.Locale
}

// FileEntries counts the entries of files.
func (v Version) FileEntries() int { return countEntries(v[aoci.CodeFile]) }

// CountEntries counts the entries of files in the repository.
func (f Files) CountEntries() int { return countEntries(f.Bytes(aoci.CodeFile)) }

// Blank reports whether the model has written nothing, for files or for tables.
func (v Version) Blank() bool { return v.FileEntries()+countEntries(v[aoci.DatabaseFile]) == 0 }

// countEntries counts every line that is neither a comment nor a heading, so that a damaged
// volume is never taken for an empty one.
func countEntries(volume []byte) int {
	count := 0
	for line := range bytes.Lines(asUTF8(volume)) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("===")) {
			count++
		}
	}
	return count
}

// Differences names the files in which two versions differ. What an unfinished write has left
// comes last.
func (v Version) Differences(other Version) []string {
	present := lists.SortedSet(slices.Collect(maps.Keys(v)), slices.Collect(maps.Keys(other)))
	names := append(aoci.IndexFiles(), lists.Without(present, aoci.IndexFiles())...)
	return slices.DeleteFunc(names, func(name string) bool {
		mine, here := v[name]
		theirs, there := other[name]
		return here == there && bytes.Equal(mine, theirs)
	})
}

func (v Version) hash() string {
	sum := sha256.New()
	for _, name := range aoci.IndexFiles() {
		fmt.Fprintln(sum, name, len(v[name]))
		sum.Write(v[name])
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Restore puts back every file of one version, and so also ends a write that could not be finished.
// What it replaces is kept, so it can be undone. If it is interrupted, the next check finds the
// files out of step and offers it again.
func (g *Gate) Restore(ctx context.Context, root string, wanted Version) error {
	files := At(root)
	if err := files.RefuseLinks(); err != nil {
		return err
	}
	return g.Hold(ctx, root, func() error {
		if err := files.awaitAociLock(ctx); err != nil {
			return err
		}
		current, err := files.Version()
		if err != nil {
			return err
		}
		if err := g.Replaced(root).Put(current); err != nil {
			return err
		}
		for _, name := range current.Differences(wanted) {
			if data, kept := wanted[name]; kept {
				err = files.Put(name, data)
			} else {
				err = files.Remove(name)
			}
			if err != nil {
				return err
			}
		}
		g.forgetFinishedWrite(root)
		return nil
	})
}
