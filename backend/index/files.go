package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
)

// Files is aoci's files in one repository. Every method looks at the disk afresh.
type Files struct{ root string }

// At returns the files of the repository whose top level is root.
func At(root string) Files { return Files{root: root} }

// Path turns a name in the repository into a path.
func (f Files) Path(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

// Has reports whether anything in the repository has that name.
func (f Files) Has(name string) bool { return paths.Exists(f.Path(name)) }

// Bytes returns a file's content, or nil if it cannot be read.
func (f Files) Bytes(name string) []byte {
	data, _ := atomicfile.Read(f.Path(name))
	return data
}

// text returns a file as UTF-8 without a byte order mark. A missing file gives nil.
func (f Files) text(name string) ([]byte, error) {
	data, err := atomicfile.Read(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return asUTF8(data), err
}

func asUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// decode reads a JSON file into value. A missing file leaves value as it is.
func (f Files) decode(name string, value any) error {
	text, err := f.text(name)
	if err != nil || !f.Has(name) {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fault.Wrap(fmt.Errorf("%s: %w", name, err), "index_damaged")
	}
	return nil
}

// Baselined is a file as it was when its entry was written, or when the repository was scanned.
type Baselined struct {
	SHA256 string `json:"sha256"`
	// NormalizedSHA256 is the hash of the same text with LF line ends.
	NormalizedSHA256 string `json:"normalized_sha256"`
	Size             int64  `json:"size"`
}

// Baseline returns what aoci knows of each file, by path. It also lists files that have no entry
// yet, and is empty before the first scan.
func (f Files) Baseline() (map[string]Baselined, error) {
	var baseline struct {
		Files map[string]Baselined `json:"files"`
	}
	err := f.decode(aoci.BaselineFile, &baseline)
	return baseline.Files, err
}

// Measure returns a file of the project as a baseline would record it now.
func (f Files) Measure(name string) (Baselined, error) {
	data, err := atomicfile.Read(f.Path(name))
	return Baselined{SHA256: hashOf(data), NormalizedSHA256: ContentOf(data), Size: int64(len(data))}, err
}

// Config is what we use of the configuration that the team shares. Zero leaves a value to aoci.
type Config struct {
	// Locale is the language that the index was set up in: "en-US" or "zh-CN".
	Locale string `json:"locale"`
	// Scope is missing from the file that aoci makes up when the real one has been lost.
	Scope    json.RawMessage `json:"managed_scope"`
	Overview struct {
		ChunkTokens int `json:"chunk_tokens"`
	} `json:"overview_delivery"`
	MaintainBytes      int                `json:"maintain_transport_budget_bytes"`
	DatabaseBatchBytes int                `json:"database_cognition_batch_evidence_bytes"`
	Sources            []aoci.Declaration `json:"database_sources"`
	// LineEndingTolerance is on unless it is false: CRLF in place of LF is then a change.
	LineEndingTolerance *bool `json:"line_ending_tolerance"`
}

// Config reads aoci's configuration, which is zero where there is none.
func (f Files) Config() (Config, error) {
	var config Config
	err := f.decode(aoci.ConfigFile, &config)
	return config, err
}

// Settings returns every key of aoci's configuration, known to us or not.
func (f Files) Settings() (map[string]any, error) {
	var settings map[string]any
	err := f.decode(aoci.ConfigFile, &settings)
	return settings, err
}

// Legacy reports the old layout, which keeps everything in one file.
func (f Files) Legacy() bool {
	if !f.Has(aoci.RootFile) || f.Has(aoci.MetaFile) || f.Has(aoci.CodeFile) {
		return false
	}
	return !bytes.Contains(f.Bytes(aoci.RootFile), []byte(aoci.CodeFile))
}

// ConfigLost reports an index without its configuration. aoci must not be run on it.
func (f Files) ConfigLost() bool {
	return f.Has(aoci.RootFile) && !f.Has(aoci.ConfigFile) && !f.Legacy()
}

// Damaged reports whether the configuration, the baseline or a volume is unreadable or out of step.
func (f Files) Damaged() bool {
	// aoci takes neither file with a byte order mark, although we could read it.
	if !json.Valid(f.Bytes(aoci.ConfigFile)) || !json.Valid(f.Bytes(aoci.BaselineFile)) {
		return true
	}
	baseline, _ := f.Baseline()
	for _, name := range []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile} {
		// Git for Windows checks the volumes out with CRLF, unless .gitattributes forbids it.
		if ContentOf(f.Bytes(name)) != baseline[name].Content() {
			return true
		}
	}
	return false
}

// Readable keeps both aoci and us from reading an endless file under one of aoci's names.
func (f Files) Readable() error {
	for _, name := range append(aoci.IndexFiles(), aoci.AgentsFile) {
		if err := atomicfile.Readable(f.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// RefuseLinks keeps a cloned repository from steering writes to the index to another place.
func (f Files) RefuseLinks() error {
	for _, name := range append(aoci.IndexFiles(), aoci.StateDir) {
		if f.IsLink(name) {
			return fault.New("index_linked", "path", f.Path(name))
		}
	}
	return nil
}

// Stamp changes whenever one of the index's files is written.
func (f Files) Stamp() string {
	var stamp []byte
	for _, name := range aoci.IndexFiles() {
		if info, err := os.Stat(f.Path(name)); err == nil {
			stamp = fmt.Appendln(stamp, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}
