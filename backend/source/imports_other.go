package source

import (
	"path"
	"slices"
	"strings"
)

// readClassImports reads languages that keep a class in a file of its name: Java, Kotlin, C# and PHP.
func readClassImports(text string) []string {
	var targets []string
	for _, statement := range statements(text, ";", "import static ", "import ", "using static ", "using ", "use ") {
		if words := strings.Fields(statement); len(words) > 0 {
			targets = append(targets, strings.Trim(separatorsToSlash.Replace(words[0]), "/"))
		}
	}
	return targets
}

var separatorsToSlash = strings.NewReplacer(".", "/", `\`, "/")

func (r *Resolver) resolveClass(from, target string) []string {
	ext := path.Ext(from)
	if pack, whole := strings.CutSuffix(target, "/*"); whole {
		folders := nearest(endingIn(r.foldersByName[path.Base(pack)], pack), from)
		if folders != nil {
			files := slices.Clone(r.inFolder[folders[0]])
			return slices.DeleteFunc(files, func(file string) bool { return path.Ext(file) != ext })
		}
	}
	if ext == ".php" {
		_, target, _ = strings.Cut(target, "/") // The first name stands for a folder such as src.
		return nearest(r.filesEndingIn(target+ext), from)
	}
	// The last parts may name a member or an inner class.
	for class := target; strings.Contains(class, "/"); class = path.Dir(class) {
		for _, ending := range []string{ext, ".java", ".kt"} {
			if files := r.filesEndingIn(class + ending); files != nil {
				return nearest(files, from)
			}
		}
	}
	return nil
}

// readIncludes reads languages that name a file. A name in angle brackets keeps its "<".
func readIncludes(text string) []string {
	var targets []string
	openings := []string{"#include", "# include", "#  include", "#import", "import ", "@import ", "@use ", "require ", "require_relative "}
	for _, statement := range statements(text, ";", openings...) {
		if strings.IndexAny(statement, `"'<`) != 0 {
			continue
		}
		length := strings.IndexAny(statement[1:], "\"'>\n")
		if length > 0 {
			targets = append(targets, strings.TrimLeft(statement[:1+length], `"'`))
		}
	}
	return targets
}

func (r *Resolver) resolveInclude(from, target string) []string {
	name, inBrackets := strings.CutPrefix(target, "<")
	if path.Ext(name) == "" && !inBrackets {
		name += path.Ext(from)
	}
	if beside := path.Join(path.Dir(from), name); r.files[beside] && !inBrackets {
		return []string{beside}
	}
	files := r.filesEndingIn(name)
	if inBrackets && !strings.Contains(name, "/") {
		// <time.h> is the system's, unless the project has one among its public headers.
		files = slices.DeleteFunc(files, func(file string) bool { return path.Base(path.Dir(file)) != "include" })
	}
	return nearest(files, from)
}
