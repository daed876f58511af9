package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/paths"
)

// disk is aoci's files in a repository. Reading them explains a verdict, and never gives one.
type disk struct{ root string }

func (d disk) path(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

func (d disk) has(name string) bool { return paths.Exists(d.path(name)) }

func (d disk) read(name string) []byte {
	data, _ := atomicfile.Read(d.path(name))
	return data
}

// readable keeps both aoci and us from reading an endless file under one of aoci's names.
func (d disk) readable() error {
	for _, name := range append(aoci.IndexFiles(), aoci.AgentsFile) {
		if err := atomicfile.Readable(d.path(name)); err != nil {
			return err
		}
	}
	return nil
}

// refuseLinks keeps a cloned repository from steering writes to the index to another place.
func (d disk) refuseLinks() error {
	for _, name := range append(aoci.IndexFiles(), aoci.StateDir) {
		if atomicfile.Target(d.path(name)) != d.path(name) {
			return fault.New("index_linked", "path", d.path(name))
		}
	}
	return nil
}

// fitForSetup lets AGENTS.md be a link within the repository, as it often is to CLAUDE.md.
func (d disk) fitForSetup() error {
	if agents := d.path(aoci.AgentsFile); !paths.Within(d.root, paths.Resolve(atomicfile.Target(agents))) {
		return fault.New("index_linked", "path", agents)
	}
	return cmp.Or(d.refuseLinks(), d.readable())
}

// holdsNoEntries is false also for a volume that cannot be read just now.
func (d disk) holdsNoEntries() bool {
	index, err := d.index()
	return err == nil && countEntries(index[aoci.CodeFile])+countEntries(index[aoci.DatabaseFile]) == 0
}

// write and remove first clear any draft that a killed writer left, which aoci would take for
// one of the project's files. The caller holds the project's lock.
func (d disk) write(name string, data []byte) error {
	atomicfile.RemoveDrafts(d.path(name))
	return atomicfile.Write(d.path(name), data, 0o644)
}

func (d disk) remove(name string) error {
	atomicfile.RemoveDrafts(d.path(name))
	return atomicfile.Remove(d.path(name))
}

// legacy reports the old layout, which keeps everything in one file.
func (d disk) legacy() bool {
	return d.has(aoci.RootFile) && !d.has(aoci.MetaFile) && !d.has(aoci.CodeFile) &&
		!bytes.Contains(d.read(aoci.RootFile), []byte(aoci.CodeFile))
}

func (d disk) entries() int { return countEntries(d.read(aoci.CodeFile)) }

// countEntries counts the lines of a volume that are neither comments nor folder headings.
func countEntries(volume []byte) int {
	count := 0
	for line := range bytes.Lines(bytes.TrimPrefix(volume, []byte("\ufeff"))) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' && !bytes.HasPrefix(line, []byte("===")) {
			count++
		}
	}
	return count
}

// configuration is the little that we read of aoci's.
type configuration struct {
	// Locale is the language that the index was set up in.
	Locale string `json:"locale"`
	// Scope is missing from the file that aoci makes up when the real one has been lost.
	Scope json.RawMessage `json:"managed_scope"`
}

func (d disk) config() (config configuration) {
	_ = json.Unmarshal(d.read(aoci.ConfigFile), &config)
	return config
}

// configLost is a state in which aoci must not be run: it would write a configuration of its
// own, with another language and another scope.
func (d disk) configLost() bool {
	return d.has(aoci.RootFile) && !d.has(aoci.ConfigFile) && !d.legacy()
}

// baselined is a file as it was when its entry was written.
type baselined struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

func (d disk) baseline() map[string]baselined {
	var baseline struct {
		Files map[string]baselined `json:"files"`
	}
	_ = json.Unmarshal(d.read(aoci.BaselineFile), &baseline)
	return baseline.Files
}

// damaged reports whether the configuration, the baseline or a volume is unreadable or out of step.
func (d disk) damaged() bool {
	baseline := d.baseline()
	return !json.Valid(d.read(aoci.ConfigFile)) ||
		slices.ContainsFunc([]string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile}, func(name string) bool {
			return !digest.Matches(d.path(name), baseline[name].SHA256)
		})
}

// stamp changes whenever one of the index's files is written.
func (d disk) stamp() string {
	var stamp []byte
	for _, name := range aoci.IndexFiles() {
		if info, err := os.Stat(d.path(name)); err == nil {
			stamp = fmt.Appendln(stamp, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}
