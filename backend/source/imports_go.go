package source

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

func readGoImports(text string) []string {
	// After a syntax error, the imports before it are still returned.
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	var targets []string
	for _, spec := range file.Imports {
		targets = append(targets, strings.Trim(spec.Path.Value, "\"`"))
	}
	return targets
}

func readGoModule(text string) []string {
	var declared []string
	for _, name := range statements(text, " ", "module ") {
		declared = append(declared, strings.Trim(name, `"`)+" .")
	}
	return declared
}

func (r *Resolver) resolveGo(from, target string) []string {
	files := slices.Clone(r.inFolder[r.goFolder(from, target)])
	return slices.DeleteFunc(files, func(file string) bool {
		return path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go")
	})
}

// goFolder returns the package's folder, or "".
func (r *Resolver) goFolder(from, target string) string {
	for _, module := range append([]string{target}, foldersAbove(target)...) {
		if roots := r.named[declaredName{"go.mod", module}]; roots != nil {
			return path.Join(nearest(roots, from)[0], target[len(module):])
		}
	}
	if r.hasGoModules {
		return ""
	}
	// Without a go.mod, the module's name is whatever stands before a folder that we have.
	for rest := target; strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		if r.inFolder[rest] != nil {
			return rest
		}
	}
	return ""
}
