// Package digest hashes files and texts with SHA-256, in lower-case hex.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// File hashes a file without holding it in memory.
func File(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Matches reports whether a file can be read and has that hash.
func Matches(path, want string) bool {
	have, err := File(path)
	return err == nil && have == want
}

// Short gives the first 16 digits of a text's hash, to stand for it in names and records.
func Short(text string) string {
	hash := sha256.Sum256([]byte(text))
	return hex.EncodeToString(hash[:8])
}
