package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"

	"aocitray/backend/source/mask"
)

// Both limits are aoci's, so that we skip exactly the files for which it wants no entry.
const (
	// MaxSize is the size of the largest file that is read.
	MaxSize = 1 << 20
	// binaryWindow is how far into a file a zero byte makes it binary.
	binaryWindow = 8000
)

// Decode applies the rules for names and text to bytes that come from elsewhere, such as Git's history.
func Decode(path string, raw []byte) (File, error) {
	if reason := WithheldByName(path); reason != "" {
		return File{}, withheldError{path, reason}
	}
	binaryToAoci := isBinaryToAoci(raw)
	isUTF16 := bytes.HasPrefix(raw, []byte("\xff\xfe")) || bytes.HasPrefix(raw, []byte("\xfe\xff"))
	switch {
	case len(raw) == 0:
		return File{}, withheldError{path, Empty}
	case len(raw) > MaxSize:
		return File{}, withheldError{path, TooLarge}
	case binaryToAoci && !isUTF16:
		return File{}, withheldError{path, Binary}
	}

	text := plainLines(toUTF8(raw))
	if binaryToAoci && strings.Contains(text, "\x00") {
		return File{}, withheldError{path, Binary}
	}
	if mask.HoldsPrivateKey(text) {
		return File{}, withheldError{path, Secret}
	}
	hash := sha256.Sum256(raw)
	normalized := hash
	if bytes.IndexByte(raw, '\r') >= 0 {
		normalized = sha256.Sum256(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")))
	}
	return File{
		Path:    path,
		Text:    mask.Text(path, text),
		SHA256:  hex.EncodeToString(hash[:]),
		Size:    int64(len(raw)),
		Lines:   countLines(text),
		NoEntry: binaryToAoci,

		NormalizedSHA256: hex.EncodeToString(normalized[:]),
	}, nil
}

func isBinaryToAoci(raw []byte) bool {
	return bytes.IndexByte(raw[:min(len(raw), binaryWindow)], 0) >= 0
}

func toUTF8(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	if encoding, _ := lookup.LookupEncoding(chardet.Detect(raw).Charset); encoding != nil {
		raw, _ = encoding.NewDecoder().Bytes(raw)
	}
	return strings.ToValidUTF8(string(raw), "\ufffd")
}

// plainLines drops the byte order mark and ends every line with LF.
func plainLines(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.Contains(text, "\n") {
		// Editors and Git do not count a stray CR as a line, so neither may we.
		return strings.ReplaceAll(text, "\r", "")
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func countLines(text string) int {
	lines := strings.Count(text, "\n")
	if !strings.HasSuffix(text, "\n") {
		lines++
	}
	return lines
}
