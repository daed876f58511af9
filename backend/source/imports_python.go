package source

import (
	"path"
	"slices"
	"strings"
)

// readPythonImports gives "from a import b" as a.b, since b may be a module or a name in a.
func readPythonImports(text string) []string {
	text = strings.ReplaceAll(text, "\\\n", " ")
	var targets []string
	for _, statement := range statements(text, ";#", "import ") {
		targets = append(targets, importedNames(statement)...)
	}
	for _, statement := range statements(text, ";#", "from ") {
		module, names, found := strings.Cut(statement, " import")
		if !found || strings.ContainsAny(module, " \n") {
			continue
		}
		if !strings.HasSuffix(module, ".") {
			module += "."
		}
		for _, name := range importedNames(names) {
			targets = append(targets, module+name)
		}
	}
	return targets
}

// importedNames reads "(a as b, c)" as a and c.
func importedNames(list string) []string {
	var names []string
	for item := range strings.SplitSeq(strings.Trim(withoutComments(list, "#"), " ()"), ",") {
		if words := strings.Fields(item); len(words) > 0 {
			names = append(names, words[0])
		}
	}
	return names
}

func (r *Resolver) resolvePython(from, target string) []string {
	dotted := strings.TrimLeft(target, ".")
	module := strings.ReplaceAll(dotted, ".", "/")
	for _, candidate := range []string{module, path.Dir(module)} {
		var file []string
		if dots := len(target) - len(dotted); dots > 0 {
			file = r.firstFile(path.Join(from, strings.Repeat("../", dots), candidate), ".py", "/__init__.py", ".pyi")
		} else if candidate != "." {
			file = r.pythonModule(from, candidate)
		}
		if file != nil {
			return file
		}
	}
	return nil
}

// pythonModule finds a module below any folder that Python may have on its path.
func (r *Resolver) pythonModule(from, module string) []string {
	files := r.filesEndingIn(module + ".py")
	for _, folder := range endingIn(r.foldersByName[path.Base(module)], module) {
		files = append(files, r.firstFile(folder, "/__init__.py")...)
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		place := strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
		root := strings.TrimSuffix(place, module)
		isInsidePackage := root != "" && r.files[root+"__init__.py"]
		// "import json" does not mean some far folder's json.py.
		isFarScript := file == root+path.Base(module)+".py" && !strings.HasPrefix(from, root) && path.Base(root) != "src"
		return isInsidePackage || isFarScript
	})
	return nearest(files, from)
}
