package source

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// language reads and resolves one family's imports. They are read from the shape of lines, not
// parsed, so a file that does not compile still has them.
type language struct {
	read func(text string) []string
	// resolve returns the files that one import, as read, means in the file from.
	resolve func(r *Resolver, from, target string) []string
}

var languages = byType(map[string]language{
	".go": {readGoImports, (*Resolver).resolveGo},
	".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro": {readScriptImports, (*Resolver).resolveScript},
	".py .pyi":                          {readPythonImports, (*Resolver).resolvePython},
	".rs":                               {readRustImports, (*Resolver).resolveRust},
	".java .kt .scala .groovy .cs .php": {readClassImports, (*Resolver).resolveClass},
	".c .h .cc .cpp .cxx .hpp .hh .m .mm .rb .dart .proto .sol .css .scss .less": {readIncludes, (*Resolver).resolveInclude},
})

func byType(families map[string]language) map[string]language {
	each := map[string]language{}
	for types, family := range families {
		for ext := range strings.FieldsSeq(types) {
			each[ext] = family
		}
	}
	return each
}

// manifests import nothing, but give folders the names under which others import them.
// What is read from one is a list of "name folder".
var manifests = map[string]func(text string) []string{
	"go.mod":            readGoModule,
	"Cargo.toml":        readCrateName,
	"package.json":      readPackageName,
	"tsconfig.json":     readPathAliases,
	"tsconfig.app.json": readPathAliases,
	"jsconfig.json":     readPathAliases,
	// Workspaces keep their aliases here.
	"tsconfig.base.json": readPathAliases,
}

// Imports returns what Importers needs to know of a file. Each item is one line of text.
func Imports(file File) []string {
	read := manifests[path.Base(file.Path)]
	if read == nil {
		read = languages[path.Ext(file.Path)].read
	}
	if read == nil {
		return nil
	}
	targets := slices.DeleteFunc(read(file.Text), func(target string) bool { return strings.Contains(target, "\n") })
	for i, target := range targets {
		targets[i] = strings.Clone(target) // Or the whole text would stay in memory.
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Importers turns each file's Imports into the sorted files that import each file. Only a
// file that is a key of imports can be found, so give every file, also those that import nothing.
// An import of a Go or Java package counts for every file in it.
func Importers(imports map[string][]string) map[string][]string {
	resolver := NewResolver(imports)
	importers := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(imports)) {
		var imported []string
		for _, target := range imports[file] {
			imported = append(imported, resolver.Resolve(file, target)...)
		}
		slices.Sort(imported)
		for _, other := range slices.Compact(imported) {
			if other != file {
				importers[other] = append(importers[other], file)
			}
		}
	}
	return importers
}

// Resolver finds the files that an import means.
type Resolver struct {
	files map[string]bool
	// byName finds files, and foldersByName folders, by the last part of their path. Both are sorted.
	byName, foldersByName map[string][]string
	inFolder              map[string][]string
	// named gives the folders that manifests declare under a name, by the manifest's file name.
	named map[declaredName][]string
	// aliases are a folder's short names for paths, from its tsconfig.json.
	aliases      map[string][]alias
	hasGoModules bool
}

type declaredName struct{ manifest, name string }

// NewResolver takes each file's Imports.
func NewResolver(imports map[string][]string) *Resolver {
	r := &Resolver{
		files: map[string]bool{}, byName: map[string][]string{}, foldersByName: map[string][]string{}, inFolder: map[string][]string{},
		named: map[declaredName][]string{}, aliases: map[string][]alias{},
	}
	for _, file := range slices.Sorted(maps.Keys(imports)) {
		folder, name := path.Dir(file), path.Base(file)
		if r.inFolder[folder] == nil {
			r.foldersByName[path.Base(folder)] = append(r.foldersByName[path.Base(folder)], folder)
		}
		r.files[file] = true
		r.byName[name] = append(r.byName[name], file)
		r.inFolder[folder] = append(r.inFolder[folder], file)
		if manifests[name] != nil {
			r.declare(folder, name, imports[file])
		}
	}
	return r
}

func (r *Resolver) declare(folder, manifest string, declarations []string) {
	for _, declaration := range declarations {
		name, place, _ := strings.Cut(declaration, " ")
		place = path.Join(folder, place)
		if strings.Contains(manifest, "config") {
			r.aliases[folder] = append(r.aliases[folder], alias{name, place})
			continue
		}
		key := declaredName{manifest, name}
		r.named[key] = append(r.named[key], place)
		r.hasGoModules = r.hasGoModules || manifest == "go.mod"
	}
}

// Resolve returns the files that one of a file's Imports means: none for a library.
func (r *Resolver) Resolve(from, target string) []string {
	family, known := languages[path.Ext(from)]
	if !known {
		return nil
	}
	return family.resolve(r, from, target)
}

// firstFile returns the first of base's endings that makes a file.
func (r *Resolver) firstFile(base string, endings ...string) []string {
	for _, ending := range endings {
		if file := path.Clean(base + ending); r.files[file] {
			return []string{file}
		}
	}
	return nil
}

// filesEndingIn returns the files whose path ends in those whole parts.
func (r *Resolver) filesEndingIn(tail string) []string {
	return endingIn(r.byName[path.Base(tail)], tail)
}

func endingIn(paths []string, tail string) []string {
	var found []string
	ending := "/" + tail
	for _, candidate := range paths {
		if candidate == tail || strings.HasSuffix(candidate, ending) {
			found = append(found, candidate)
		}
	}
	return found
}

// nearest keeps the one path that shares most of its start with from.
func nearest(paths []string, from string) []string {
	if len(paths) == 0 {
		return nil
	}
	return []string{slices.MaxFunc(paths, func(a, b string) int { return sharedStart(a, from) - sharedStart(b, from) })}
}

func sharedStart(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// foldersAbove lists the folders that a path is in, the nearest first and "." last.
func foldersAbove(file string) []string {
	var folders []string
	for file != "." && file != "/" {
		file = path.Dir(file)
		folders = append(folders, file)
	}
	return folders
}

// statements returns what follows the opening of each line that has one of the openings, up to
// the first of the closing characters. The end of a line closes a statement only outside brackets.
func statements(text, closers string, openings ...string) []string {
	const longest = 4096
	var found []string
	for text != "" {
		line := strings.TrimLeft(text, " \t")
		i := slices.IndexFunc(openings, func(opening string) bool { return strings.HasPrefix(line, opening) })
		if i >= 0 {
			line = line[len(openings[i]):]
			length := statementLength(line[:min(len(line), longest)], closers)
			found = append(found, strings.TrimSpace(line[:length]))
			line = line[length:]
		}
		_, text, _ = strings.Cut(line, "\n")
	}
	return found
}

func statementLength(text, closers string) int {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(', c == '{':
			depth++
		case c == ')', c == '}':
			depth--
		case depth <= 0 && (c == '\n' || strings.ContainsRune(closers, c)):
			return i
		}
	}
	return len(text)
}

// withoutComments drops everything from the marker to the end of each line.
func withoutComments(text, marker string) string {
	var kept strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		line, _, _ = strings.Cut(line, marker)
		kept.WriteString(line + " ")
	}
	return kept.String()
}
