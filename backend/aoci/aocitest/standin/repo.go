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

func withLF(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...)))
}

func sorted[V any](m map[string]V) []string {
	return append([]string{}, slices.Sorted(maps.Keys(m))...)
}

// head returns the first items of a list, or all if there are fewer.
func head[T any](list []T, limit int) []T { return list[:min(len(list), limit)] }
