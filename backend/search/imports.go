package search

import (
	"bytes"
	"path"
	"strings"
)

var importWords = setOf("import from use mod include require using")

// imports lists what a file imports, as slash-separated paths that may lack a beginning and an extension.
func imports(file string, lines [][]byte) []string {
	var targets []string
	inBlock := false
	for _, line := range lines {
		line = bytes.TrimLeft(bytes.TrimSpace(line), "#} ")
		word, rest := cutName(bytes.TrimPrefix(line, []byte("pub ")))
		if string(word) == "import" && string(rest) == "(" || inBlock && string(line) == ")" {
			inBlock = !inBlock
			continue
		}
		if _, call, found := bytes.Cut(line, []byte("require(")); found {
			rest = call
		} else if !inBlock && !importWords[string(word)] && (string(word) != "export" || !bytes.Contains(rest, []byte(" from "))) {
			continue
		}
		if target := importTarget(string(rest)); strings.HasPrefix(target, ".") {
			targets = append(targets, path.Join(path.Dir(file), target))
		} else if target != "" && path.Ext(file) == ".go" {
			targets = append(targets, path.Join(target, path.Base(target))) // The package's namesake.
		} else if target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

var dottedToPath = strings.NewReplacer("::", "/", ".", "/", `\`, "/")

func importTarget(text string) string {
	if open := strings.IndexAny(text, `"'<`); open >= 0 {
		if length := strings.IndexAny(text[open+1:], `"'>`); length > 0 {
			return text[open+1 : open+1+length]
		}
		return ""
	}
	text = strings.TrimPrefix(text, "static ")
	if end := strings.IndexAny(text, " ;{,*"); end >= 0 {
		text = text[:end]
	}
	return strings.Trim(dottedToPath.Replace(strings.TrimPrefix(text, "super::")), "/")
}

var (
	folderModules = setOf("index __init__ mod")
	sourceRoots   = setOf("crate @ ~")
)

// moduleOf gives the name under which a file is imported.
func moduleOf(file string) string {
	file = strings.TrimSuffix(file, path.Ext(file))
	if folderModules[path.Base(file)] {
		return path.Dir(file)
	}
	return file
}

// resolve finds the source file that an import most likely means. Its last part may name a
// thing inside the file.
func (c *corpus) resolve(target, from string) (id int32, found bool) {
	for _, module := range []string{moduleOf(target), path.Dir(target)} {
		best := 0
		for _, candidate := range c.modules[path.Base(module)] {
			other := c.files[candidate].Path
			parts := sharedEnd(moduleOf(other), module)
			// A name alone, such as "fs", is usually a library's.
			local := sourceRoots[path.Dir(module)] || path.Ext(target) == ".h" ||
				!strings.Contains(module, "/") && path.Dir(moduleOf(other)) == path.Dir(from)
			// A matching end counts first, and then being near the importer.
			fit := parts<<16 + sharedStart(other, from)
			if (parts > 1 || local || moduleOf(other) == module) && (fit > best || fit == best && other < c.files[id].Path) {
				id, best = candidate, fit
			}
		}
		if best > 0 {
			return id, true
		}
	}
	return 0, false
}

// sharedEnd counts the last parts that two paths have in common.
func sharedEnd(a, b string) (parts int) {
	for {
		i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
		if a[i+1:] != b[j+1:] {
			return parts
		}
		if parts++; i < 0 || j < 0 {
			return parts
		}
		a, b = a[:i], b[:j]
	}
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
