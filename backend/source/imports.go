package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var relativeImport = regexp.MustCompile(`(?:from|import|require\(|#include)\s*["']([^"'\n]+)["']`)

// Imports lists what a file imports, for Importers.
func Imports(file File) []string {
	var targets []string
	for _, match := range relativeImport.FindAllStringSubmatch(file.Text, -1) {
		targets = append(targets, path.Join(path.Dir(file.Path), match[1]))
	}
	return targets
}

// Importers turns each file's Imports into the sorted files that import each file. Only a
// file that is a key of imports can be found, so give every file, also those that import nothing.
func Importers(imports map[string][]string) map[string][]string {
	byModule := map[string]string{}
	for file := range imports {
		byModule[file] = file
		byModule[strings.TrimSuffix(file, path.Ext(file))] = file
	}
	importers := map[string][]string{}
	for file, targets := range imports {
		for _, target := range targets {
			if imported, found := byModule[target]; found {
				importers[imported] = append(importers[imported], file)
			}
		}
	}
	for _, files := range importers {
		slices.Sort(files)
	}
	return importers
}
