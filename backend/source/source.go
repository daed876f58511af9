// Package source is the one rule for reading a project's files. Whatever reaches a model, an
// estimate or a search result is read here.
//
// The rule is an allow-list. A file is read only if, at that moment:
//
//   - Git lists it as the repository's own: tracked, or untracked and not ignored;
//   - neither it nor a folder above it is a link, and no folder above it is another repository;
//   - its name is not one under which secrets are kept, and the person has not made it private;
//   - it is text, of 1 byte to 1 MiB, and holds no private key.
//
// Any other file is withheld, and the error says why. What is read comes back as UTF-8 with
// LF line ends, with passwords and tokens masked. Masking never adds or removes a line.
//
// There are two readers. A Tree (tree.go) suits one task, such as a job. A Scanner (scanner.go) suits
// search and notes, which come back often and must learn quickly what has changed.
// The imports*.go files find which files import which.
package source

import "errors"

// File is a file's text, as far as it may be shown.
type File struct {
	// Path is relative to the repository, with forward slashes.
	Path string
	// Text is UTF-8 with LF line ends, and its secrets are masked.
	Text string
	// SHA256 and Size describe the bytes on disk, as aoci's baseline does.
	SHA256 string
	Size   int64
	// NormalizedSHA256 is the hash of the same bytes with LF for each CRLF.
	NormalizedSHA256 string
	Lines            int
	// NoEntry marks UTF-16. It can be searched, but aoci takes it for binary and wants no entry for it.
	NoEntry bool
}

// Reason says why a file is withheld.
type Reason string

const (
	// Empty files have no bytes. aoci wants no entry for them.
	Empty Reason = "empty"
	// Binary files have a zero byte near their start. aoci wants no entry for them.
	Binary Reason = "binary"
	// TooLarge files are over MaxSize. aoci wants no entry for them.
	TooLarge Reason = "too_large"
	// Secret files have a name under which secrets are kept, hold a private key, or were made private.
	Secret Reason = "secret"
	// Outside files are not the repository's own: ignored, behind a link, or in another repository.
	Outside Reason = "outside"
	// Missing files do not exist.
	Missing Reason = "missing"
)

type withheldError struct {
	path   string
	reason Reason
}

func (e withheldError) Error() string {
	return e.path + " is not read: " + string(e.reason)
}

// Withheld returns the reason in an error from Read or Decode. It is "" for nil, and for a
// file that may be read but could not be, such as one that another program holds.
func Withheld(err error) Reason {
	withheld, _ := errors.AsType[withheldError](err)
	return withheld.reason
}
