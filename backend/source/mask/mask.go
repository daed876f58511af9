// Package mask hides passwords and tokens in text, in any language's syntax.
//
// It parses no language. It finds two things:
//
//   - a literal value beside a secret-like name. names.go grades the name, forms.go finds the
//     value, and values.go decides whether the two together make a secret;
//   - text that is a credential by its shape alone, such as a login in a URL (shapes.go).
//
// Code that only mentions a password has no literal beside the name, so it stays as it is.
// The text is searched for a few plain words, and patterns are tried only on the short stretch
// around each, so the time is linear in the text's length.
package mask

import (
	"path"
	"slices"
	"strings"

	"aocitray/backend/platform/lists"
)

// Hidden stands for each masked value.
const Hidden = "•••"

// Text masks the secrets in a file's text, whose lines end with LF. Every line stays a line.
// The file's name tells whether a value without quotes is a literal or a variable.
func Text(file, text string) string {
	ext := strings.ToLower(path.Ext(file))
	m := &masker{text: text, lower: lowerASCII(text), syntax: syntaxOf(ext), isINI: iniTypes[ext]}
	secrets := slices.Concat(m.namedValues(), m.knownShapes(), m.kubernetesData())
	return hide(text, secrets)
}

type masker struct {
	// lower has the same offsets as text.
	text, lower string
	syntax      syntax
	// isINI marks settings in which a value runs to the end of its line, or to a ";".
	isINI bool
	// cursor only moves forward, so a long line is not read again for each name on it.
	cursor cursor
}

// span is the text between two offsets.
type span struct{ from, to int }

func (m *masker) at(s span) string { return m.text[s.from:s.to] }

// ahead is the stretch from an offset in which patterns are tried.
func (m *masker) ahead(from int) string {
	const reach = 200
	return m.text[from:min(from+reach, len(m.text))]
}

// until returns the offset of the next of those characters, or of the text's end.
func (m *masker) until(from int, stops string) int {
	if length := strings.IndexAny(m.text[from:], stops); length >= 0 {
		return from + length
	}
	return len(m.text)
}

func hide(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return a.from - b.from })
	var shown strings.Builder
	shown.Grow(len(text))
	done := 0
	for i := 0; i < len(secrets); {
		secret := secrets[i]
		for ; i < len(secrets) && secrets[i].from <= secret.to; i++ {
			secret.to = max(secret.to, secrets[i].to)
		}
		shown.WriteString(text[done:secret.from])
		for line := range strings.Lines(text[secret.from:secret.to]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, Hidden, 1)
			}
			shown.WriteString(line)
		}
		done = secret.to
	}
	shown.WriteString(text[done:])
	return shown.String()
}

// syntax says what a word without quotes is, after a name and "=" or ":".
type syntax int

const (
	// In settings and shell scripts it is a literal. A file of unknown type is taken for this.
	settings syntax = iota
	// In code it is a variable or a type.
	code
	// In prose it may be either, or the start of a sentence.
	prose
)

var (
	codeTypes = lists.WordSet(`.c .h .cc .cpp .cxx .hpp .hh .m .mm .cs .vb .fs .go .rs .java .kt .kts .scala .groovy .gradle .swift .dart
		.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .py .pyi .rb .php .pl .pm .lua .r .jl .ex .exs .erl .hs .ml
		.clj .zig .nim .sol .pas .sql .ps1 .psm1 .tf .hcl .nix .proto .thrift .graphql .gql .prisma .json .jsonc .json5 .jsonl
		.ipynb .css .scss .less .html .htm .jsp .erb .cshtml .ftl .vm .xml .svg .toml .snap`)
	proseTypes = lists.WordSet(".md .mdx .markdown .rst .txt .adoc .org .tex .patch .diff")
	iniTypes   = lists.WordSet(".ini .cfg .cnf .conf .properties")
)

func syntaxOf(ext string) syntax {
	switch {
	case codeTypes[ext]:
		return code
	case proseTypes[ext]:
		return prose
	}
	return settings
}

// lowerASCII differs from strings.ToLower in that no character changes its length.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// offsetsOf returns, sorted, where any of the words begins.
func offsetsOf(text string, words ...string) []int {
	var offsets []int
	for _, word := range words {
		for from := 0; ; from += len(word) {
			distance := strings.Index(text[from:], word)
			if distance < 0 {
				break
			}
			from += distance
			offsets = append(offsets, from)
		}
	}
	slices.Sort(offsets)
	return offsets
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
