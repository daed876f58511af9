package main

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

// constantsOf lists the values declared for a string type. Reflection cannot see constants.
func constantsOf(root string, t reflect.Type) (values []string) {
	dir, ours := strings.CutPrefix(t.PkgPath(), "aocitray/")
	if !ours {
		return nil
	}
	declaration := regexp.MustCompile(`(?m)^(?:\t|const )\w+ +` + t.Name() + ` += "([^"]*)"`)
	files, _ := filepath.Glob(filepath.Join(root, dir, "*.go"))
	for _, file := range files {
		source, _ := os.ReadFile(file)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			values = append(values, string(match[1]))
		}
	}
	return values
}
