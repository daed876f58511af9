package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/platform/atomicfile"
)

const (
	rootFile     = "aoci.txt"
	metaFile     = "aoci.meta.txt"
	codeFile     = "aoci.code.txt"
	databaseFile = "aoci.database.txt"
	configFile   = ".aoci/config.json"
	baselineFile = ".aoci/baseline.json"
	rootMark     = "#AOCI-ROOT-MANIFEST: 1"
)

var volumeFiles = []string{rootFile, metaFile, codeFile, databaseFile}

type repo struct{ root string }

func (r repo) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r repo) has(name string) bool {
	_, err := os.Lstat(r.path(name))
	return err == nil
}

// text returns a file with LF line ends, or nothing if it cannot be read.
func (r repo) text(name string) string {
	content, _ := os.ReadFile(r.path(name))
	return string(withLF(content))
}

func (r repo) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(r.path(name)), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(r.path(name), []byte(content), 0o644)
}

// load leaves value alone when there is no such file.
func (r repo) load(name string, value any) error {
	content, err := os.ReadFile(r.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(content, value)
}

func (r repo) save(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return r.write(name, string(text)+"\n")
}

type fingerprint struct {
	Role       string `json:"role"`
	SHA256     string `json:"sha256"`
	Size       int    `json:"size"`
	Normalized string `json:"normalized_sha256"`
}

func (r repo) fingerprint(name, role string) fingerprint {
	content, _ := os.ReadFile(r.path(name))
	return fingerprint{role, digest(string(content)), len(content), digest(string(withLF(content)))}
}

type baseline struct {
	Version int                    `json:"version"`
	Files   map[string]fingerprint `json:"files"`
	Policy  string                 `json:"policy_identity"`
	// Tables holds the evidence that each table's entry was written from.
	Tables map[string]string `json:"database_bindings,omitempty"`
}

// saveWith writes a volume, then the baseline that vouches for it.
func (r repo) saveWith(base baseline, volume, content string) error {
	if err := r.write(volume, content); err != nil {
		return err
	}
	base.Files[volume] = r.fingerprint(volume, indexed)
	return r.save(baselineFile, base)
}

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...)))
}

func sorted[V any](m map[string]V) []string {
	return append([]string{}, slices.Sorted(maps.Keys(m))...)
}
