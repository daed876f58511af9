package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"time"
)

// baseline says which bytes of each file, and which evidence of each table, the index describes.
type baseline struct {
	Version int                    `json:"version"`
	Files   map[string]fingerprint `json:"files"`
	Scope   struct {
		Policy string `json:"policy_identity"`
	} `json:"managed_scope"`
	Tables struct {
		Bindings []binding `json:"entries"`
	} `json:"database_cognition,omitzero"`
}

type binding struct {
	Ref      string `json:"object_ref"`
	Evidence string `json:"table_evidence_sha256"`
}

func (b *baseline) bind(ref, evidence string) {
	b.unbind(ref)
	b.Tables.Bindings = append(b.Tables.Bindings, binding{ref, evidence})
}

func (b *baseline) unbind(ref string) {
	b.Tables.Bindings = slices.DeleteFunc(b.Tables.Bindings, func(bound binding) bool { return bound.Ref == ref })
}

type fingerprint struct {
	// Role is left out once a file's entry has been written.
	Role       string `json:"role,omitempty"`
	SHA256     string `json:"sha256"`
	Size       int    `json:"size,omitempty"`
	Normalized string `json:"normalized_sha256"`
	binary     bool
}

// hashed remembers the files that this process has read, so that a server stays quick in a large repository.
var hashed = map[fileVersion]fingerprint{}

type fileVersion struct {
	name     string
	size     int64
	modified time.Time
}

// fingerprint is empty for what is not a regular file, such as a link or a submodule.
func (r repo) fingerprint(name, role string) fingerprint {
	info, err := os.Lstat(r.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return fingerprint{}
	}
	key := fileVersion{name, info.Size(), info.ModTime()}
	file, known := hashed[key]
	if !known {
		content, _ := os.ReadFile(r.path(name))
		file = fingerprintOf(content)
	}
	// A file that has only just been saved could be saved again within the same tick of the clock.
	if time.Since(info.ModTime()) > time.Second {
		hashed[key] = file
	}
	file.Role = role
	return file
}

func fingerprintOf(content []byte) fingerprint {
	const sniffed = 8000
	return fingerprint{
		SHA256:     fmt.Sprintf("%x", sha256.Sum256(content)),
		Normalized: fmt.Sprintf("%x", sha256.Sum256(withLF(content))),
		Size:       len(content),
		binary:     bytes.IndexByte(head(content, sniffed), 0) >= 0,
	}
}
