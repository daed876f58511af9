package source

import (
	"path"
	"strings"

	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
)

var (
	lockFiles = lists.WordSet(`go.sum go.work.sum npm-shrinkwrap.json package.resolved gradle.lockfile .pnp.cjs .pnp.loader.mjs`)
	// Lock files, minified files, source maps, and the usual output of code generators.
	generatedName = lazy.Regexp(`\.lock$|[.-]lock\.(json|ya?ml|hcl|toml)$|[.-]min\.(m?js|css)$|\.([cm]?js|css|ts)\.map$|` +
		`\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|\.(g|freezed)\.dart$|\.(designer|g)\.cs$`)
	// The note that a generator leaves in a comment at the top.
	generatedNote = lazy.Regexp(`(?im)^\s*(//|#|/?\*|--|;|<!--|""").*` +
		`(@generated\b|<auto-?generated|generated\b.*\bdo not (edit|modify)|do not (edit|modify)\b.*generated\b|` +
		`\b(file|code) (is|was) (auto-?|automatically )generated)`)
)

// Generated reports whether a program wrote the file: a lock file, or minified or generated code.
func Generated(file File) bool {
	const noteWithin = 600
	name := strings.ToLower(path.Base(file.Path))
	if lockFiles[name] || generatedName().MatchString(name) || isMinified(name, file) {
		return true
	}
	head := file.Text[:min(len(file.Text), noteWithin)]
	return strings.Contains(strings.ToLower(head), "generated") && generatedNote().MatchString(head)
}

var minifiedTypes = lists.WordSet(".js .mjs .cjs .css .json .svg")

func isMinified(name string, file File) bool {
	// Prose may have a paragraph to a line, so it takes longer lines to count than code does.
	const ofCode, ofAnything = 500, 2000
	averageLine := len(file.Text) / max(file.Lines, 1)
	return averageLine > ofAnything || averageLine > ofCode && minifiedTypes[path.Ext(name)]
}
