// Package discover reads DSH's folders as DSH would. It writes nothing, and does not know which
// rows are ours.
//
// A Home holds profiles. To start a profile, DSH reads a Stack of patch files, each a Layer: those
// of the profile's bundles, then the profile's own, then the home's. A layer inserts rows, or
// overrides rows that were inserted before it. Each row that results is one Plugin.
package discover

import (
	"path/filepath"
	"slices"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
)

// PatchFiles is DSH's patch files as one operation sees them. Each is read when it is first needed.
type PatchFiles struct {
	Homes []Home
	// Layers are in the order in which they were first needed.
	Layers []*Layer
	// byPath finds a layer under each of its names, so that linked files are one layer.
	byPath map[string]*Layer
	stacks map[[2]string]*Stack
}

// Open starts a look at the chosen homes and at any others that exist.
func Open(chosen []string) *PatchFiles {
	return &PatchFiles{Homes: Homes(chosen), byPath: map[string]*Layer{}, stacks: map[[2]string]*Stack{}}
}

// AddHome includes a home that is neither chosen nor in a usual place.
func (f *PatchFiles) AddHome(path string) { f.Homes = withHome(f.Homes, path, false) }

// Chosen lists the homes that the person wants written.
func (f *PatchFiles) Chosen() []Home {
	return slices.DeleteFunc(slices.Clone(f.Homes), func(h Home) bool { return !h.Chosen })
}

// Layer is a profile's patch file, or the home's for profile "".
func (f *PatchFiles) Layer(home, profile string) *Layer {
	l := f.LayerAt(PatchPath(home, profile))
	if l.Home == "" {
		l.Home = home
	}
	return l
}

// LayerAt is the patch file at a path.
func (f *PatchFiles) LayerAt(path string) *Layer { return f.layer(path, (*Layer).Read) }

func (f *PatchFiles) layer(path string, read func(*Layer)) *Layer {
	if l := f.byPath[path]; l != nil {
		return l
	}
	target := paths.Resolve(atomicfile.Target(path))
	l := f.byPath[target]
	if l == nil {
		l = &Layer{Path: path}
		read(l)
		f.Layers = append(f.Layers, l)
	}
	f.byPath[path], f.byPath[target] = l, l
	return l
}

// bundles reads the patch files of the packages that a profile is built from.
func (f *PatchFiles) bundles(profileDir string) (layers []*Layer) {
	for _, name := range readManifest(profileDir).Profile.Bundles {
		for _, path := range bundlePatches(profileDir, name) {
			if l := f.layer(path, readBundle); l.File != nil {
				layers = append(layers, l)
			}
		}
	}
	return layers
}

// bundlePatches looks for a package among those that all profiles share, then in the profile.
func bundlePatches(profileDir, name string) (files []string) {
	for _, base := range []string{filepath.Dir(profileDir), profileDir} {
		folder := filepath.Join(base, "node_modules", name)
		declared := readManifest(folder).Bundle.Patch
		if one, isOne := declared.(string); isOne {
			return []string{filepath.Join(folder, one)}
		}
		for _, item := range patch.Lookup[[]any](declared) {
			files = append(files, filepath.Join(folder, patch.Lookup[string](item)))
		}
		if files != nil {
			break
		}
	}
	return files
}

var bearsOnUs = lazy.Regexp(`(?i)aoci|mcp-(client|manager)`)

// readBundle saves parsing the many large bundles that name neither aoci nor a plugin for MCP.
func readBundle(l *Layer) {
	l.Bundle = true
	if data, _ := ReadLimited(l.Path); bearsOnUs().Match(data) {
		l.Load(data, true)
	}
}

type manifest struct {
	Profile struct{ Bundles []string }
	// Bundle's Patch is one path, or in later releases a list of them.
	Bundle struct{ Patch any }
}

func readManifest(dir string) manifest {
	var file struct{ DSH manifest }
	readJSON(filepath.Join(dir, "package.json"), &file)
	return file.DSH
}

// Stack is what DSH composes for a profile. For profile "" it is the home patch alone.
func (f *PatchFiles) Stack(home, profile string) *Stack {
	key := [2]string{home, profile}
	s := f.stacks[key]
	if s == nil {
		s = &Stack{Home: home, Profile: profile}
		if profile != "" {
			s.Layers = append(f.bundles(ProfileDir(home, profile)), f.Layer(home, profile))
		}
		s.Layers = append(s.Layers, f.Layer(home, ""))
		f.stacks[key] = s
	}
	if s.byName == nil {
		s.compose()
	}
	return s
}

// Changed has the stacks composed again when they are next asked for. Call it after a layer changes.
func (f *PatchFiles) Changed() {
	for _, s := range f.stacks {
		s.byName = nil
	}
}

// Stacks lists the stack of every profile that the homes offer.
func (f *PatchFiles) Stacks(homes []Home) (stacks []*Stack) {
	for _, home := range homes {
		for _, profile := range home.Offered() {
			stacks = append(stacks, f.Stack(home.Path, profile))
		}
	}
	return stacks
}

// StacksWith lists the stacks that a layer is part of.
func (f *PatchFiles) StacksWith(l *Layer) []*Stack {
	return slices.DeleteFunc(f.Stacks(f.Homes), func(s *Stack) bool { return !slices.Contains(s.Layers, l) })
}
