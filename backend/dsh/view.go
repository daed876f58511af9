package dsh

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// view is DSH's files as one operation sees them. Each is read once.
type view struct {
	setup
	homes []Home
	// layers are in the order in which they were first needed.
	layers []*layer
	// byPath finds a layer under each of its names, so that linked files are one layer.
	byPath map[string]*layer
	stacks map[stackKey]*stack
}

type stackKey struct{ home, profile string }

// look reads the settings and our records. With an error the view is still of use for reading.
func (m *Manager) look() (*view, error) {
	settings, settingsErr := m.store.Settings.Read()
	changes, err := m.store.Changes.Read()
	if settingsErr != nil {
		err = settingsErr
	}
	v := &view{setup: m.setup(settings.DSH), homes: findHomes(settings.DSH), byPath: map[string]*layer{}, stacks: map[stackKey]*stack{}}
	for _, change := range changes.Items {
		if change.Kind == store.ChangeRow || change.Kind == store.ChangePatchFile {
			l, _ := v.name(change.Target)
			if home := l.recorded.note(change); home != "" {
				l.home = home
			}
		}
	}
	for _, l := range v.layers {
		l.read()
		if _, known := v.home(l.home); !known && l.home != "" {
			v.homes = append(v.homes, Home{Path: l.home, Exists: paths.IsDir(l.home), Profiles: profilesOf(l.home)})
		}
	}
	return v, err
}

func (v *view) home(path string) (Home, bool) {
	if i := slices.IndexFunc(v.homes, func(h Home) bool { return samePlace(h.Path, path) }); i >= 0 {
		return v.homes[i], true
	}
	return Home{Path: path}, false
}

func (v *view) chosenHomes() []Home {
	return slices.DeleteFunc(slices.Clone(v.homes), func(h Home) bool { return !h.Chosen })
}

// name finds the layer of a path, or starts one that is not read yet.
func (v *view) name(path string) (l *layer, isNew bool) {
	if l = v.byPath[path]; l != nil {
		return l, false
	}
	target := paths.Resolve(atomicfile.Target(path))
	if l = v.byPath[target]; l == nil {
		l, isNew = &layer{path: path, recorded: ledger{rows: map[string]rowRecord{}}}, true
		v.layers = append(v.layers, l)
	}
	v.byPath[path], v.byPath[target] = l, l
	return l, isNew
}

// layer is a profile's patch file, or the home's for profile "".
func (v *view) layer(home, profile string) *layer {
	l, isNew := v.name(patchPath(home, profile))
	if l.home == "" {
		l.home = home
	}
	if isNew {
		l.read()
	}
	return l
}

var bearsOnUs = regexp.MustCompile(`(?i)aoci|mcp-client`)

// bundles reads the patch files of the packages that a profile is built from. One that names
// neither aoci nor an MCP client is not parsed.
func (v *view) bundles(home, profile string) (layers []*layer) {
	dir := profileDir(home, profile)
	for _, name := range readManifest(dir).Profile.Bundles {
		for _, base := range []string{filepath.Dir(dir), dir} {
			folder := filepath.Join(base, "node_modules", name)
			declared := readManifest(folder).Bundle.Patch
			if declared == "" {
				continue
			}
			l, isNew := v.name(filepath.Join(folder, declared))
			if isNew {
				l.bundle = true
				if data, _ := readLimited(l.path); bearsOnUs.Match(data) {
					l.load(data, true)
				}
			}
			if l.file != nil {
				layers = append(layers, l)
			}
			break
		}
	}
	return layers
}

type manifest struct {
	Profile struct{ Bundles []string }
	Bundle  struct{ Patch string }
}

func readManifest(dir string) manifest {
	var file struct{ DSH manifest }
	readJSON(filepath.Join(dir, "package.json"), &file)
	return file.DSH
}

// readJSON reads what it can of a file that some program wrote and that may not be there.
func readJSON(path string, into any) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into)
}

// stack is what DSH composes for a profile. For profile "" it is the home patch alone.
func (v *view) stack(home, profile string) *stack {
	key := stackKey{home, profile}
	if v.stacks[key] == nil {
		s := &stack{}
		if profile != "" {
			s.layers = append(v.bundles(home, profile), v.layer(home, profile))
		}
		s.layers = append(s.layers, v.layer(home, ""))
		v.stacks[key] = s
	}
	return v.stacks[key].composed()
}

// changed drops what was composed from the files as they were.
func (v *view) changed() {
	for _, s := range v.stacks {
		s.byName = nil
	}
}

// stacksOf lists every composition of the homes, those of profiles that DSH makes on first use included.
func (v *view) stacksOf(homes ...Home) (stacks []*stack) {
	for _, home := range homes {
		profiles := slices.Concat(home.Profiles, stockProfiles)
		slices.Sort(profiles)
		for _, profile := range slices.Compact(profiles) {
			stacks = append(stacks, v.stack(home.Path, profile))
		}
	}
	return stacks
}

// stacksWith lists the compositions that a file takes part in.
func (v *view) stacksWith(l *layer) []*stack {
	return slices.DeleteFunc(v.stacksOf(v.homes...), func(s *stack) bool { return !slices.Contains(s.layers, l) })
}
