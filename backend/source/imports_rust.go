package source

import (
	"path"
	"strings"

	"aocitray/backend/platform/lazy"
)

// readRustImports gives each used path, and "mod a;" as mod::a.
func readRustImports(text string) []string {
	var targets []string
	for _, name := range statements(text, ";", "mod ", "pub mod ", "pub(crate) mod ", "pub(super) mod ") {
		if !strings.ContainsAny(name, "{ \n") {
			targets = append(targets, "mod::"+name)
		}
	}
	// An indented "super" is nearly always in the file's own tests, and means the file itself.
	text = strings.ReplaceAll(text, "  use super::", "  use self::")
	for _, tree := range statements(text, ";", "use ", "pub use ", "pub(crate) use ", "pub(super) use ") {
		targets = append(targets, usedPaths(withoutComments(tree, "//"))...)
	}
	return targets
}

// usedPaths reads "a::{b, c::D as E}" as a::b and a::c::D.
func usedPaths(tree string) []string {
	var paths []string
	prefixes := []string{""}
	for {
		end := strings.IndexAny(tree, "{},")
		if end < 0 {
			end, tree = len(tree), tree+","
		}
		item, _, _ := strings.Cut(strings.TrimSpace(tree[:end]), " ")
		full := prefixes[len(prefixes)-1] + item
		switch {
		case tree[end] == '{':
			prefixes = append(prefixes, full)
		case item != "":
			paths = append(paths, full)
		}
		if tree[end] == '}' && len(prefixes) > 1 {
			prefixes = prefixes[:len(prefixes)-1]
		}
		tree = tree[end+1:]
		if tree == "" {
			return paths
		}
	}
}

var crateName = lazy.Regexp(`(?m)^\[package\]\n(?:[^\[\n].*\n|\n)*?name\s*=\s*"([\w-]+)"`)

func readCrateName(text string) []string {
	match := crateName().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return []string{strings.ReplaceAll(match[1], "-", "_") + " src"}
}

func (r *Resolver) resolveRust(from, target string) []string {
	parts := strings.Split(target, "::")
	module := rustModuleOf(from)
	crates := r.named[declaredName{"Cargo.toml", parts[0]}]
	switch {
	case parts[0] == "mod" && len(parts) == 2:
		// Tests and examples are roots too, so their modules lie beside them.
		if file := r.firstFile(path.Join(module, parts[1]), ".rs", "/mod.rs"); file != nil {
			return file
		}
		return r.firstFile(path.Join(path.Dir(from), parts[1]), ".rs", "/mod.rs")
	case parts[0] == "crate":
		module, parts = r.crateRoot(from), parts[1:]
	case parts[0] == "self":
		parts = parts[1:]
	case crates != nil:
		module, parts = nearest(crates, from)[0], parts[1:]
	}
	for len(parts) > 0 && parts[0] == "super" {
		module, parts = path.Dir(module), parts[1:]
	}
	// The path leads through modules, and then on to things inside the last one.
	for _, part := range parts {
		if r.firstFile(path.Join(module, part), ".rs", "/mod.rs") == nil {
			break
		}
		module = path.Join(module, part)
	}
	staysHere := module == rustModuleOf(from) && crates == nil && !strings.HasPrefix(target, "crate::")
	if staysHere {
		return nil // A library's path, or this file's own.
	}
	return r.firstFile(module, ".rs", "/mod.rs", "/lib.rs", "/main.rs")
}

// rustModuleOf returns the folder that has the file's submodules.
func rustModuleOf(file string) string {
	if name := path.Base(file); name == "mod.rs" || name == "lib.rs" || name == "main.rs" {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, ".rs")
}

func (r *Resolver) crateRoot(from string) string {
	for _, folder := range foldersAbove(from) {
		if r.firstFile(folder, "/lib.rs", "/main.rs") != nil {
			return folder
		}
	}
	return path.Dir(from)
}
