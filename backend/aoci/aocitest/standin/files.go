package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
)

const (
	rootFile     = "aoci.txt"
	metaFile     = "aoci.meta.txt"
	codeFile     = "aoci.code.txt"
	databaseFile = "aoci.database.txt"
	configFile   = ".aoci/config.json"
	baselineFile = ".aoci/baseline.json"
)

var volumeFiles = []string{rootFile, metaFile, codeFile, databaseFile}

// inRepo is the path of a file of the repository.
func inRepo(name string) string { return filepath.Join(flag("repo"), name) }

func has(name string) bool { return paths.Exists(inRepo(name)) }

// read returns a file with LF line ends, or nothing if it cannot be read.
func read(name string) string {
	content, _ := os.ReadFile(inRepo(name))
	return withLF(string(content))
}

func write(name, content string) { must(atomicfile.Write(inRepo(name), []byte(content), 0o644)) }

// load reads JSON, and reports whether the file was sound. Where there is none, value stays as it is.
func load(name string, value any) (sound bool) {
	return !has(name) || json.Unmarshal([]byte(read(name)), value) == nil
}

func save(name string, value any) {
	text, _ := json.MarshalIndent(value, "", "  ")
	write(name, string(text)+"\n")
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...))) }

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
