package dsh

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const patchName = "cordis.patch.yml"

// stockProfiles are made by DSH on first use, around a patch file that is already there.
var stockProfiles = []string{"headless", "web"}

// Home is a folder in which a DSH keeps its settings.
type Home struct {
	Path string `json:"path"`
	// Exists is false until DSH has run once.
	Exists bool `json:"exists"`
	// Default marks the home that is written while the person has chosen none.
	Default  bool     `json:"default"`
	Chosen   bool     `json:"chosen"`
	Profiles []string `json:"profiles"`
}

// DefaultHome is the home that DSH itself would use.
func DefaultHome() string {
	dir := os.Getenv("DSH_HOME")
	if strings.TrimSpace(dir) == "" {
		dir = "~/.dsh"
	}
	return absolute(dir)
}

// absolute expands a leading ~, as DSH does.
func absolute(dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") || strings.HasPrefix(dir, `~\`) {
		user, _ := os.UserHomeDir()
		dir = filepath.Join(user, dir[min(2, len(dir)):])
	}
	dir, _ = filepath.Abs(dir)
	return dir
}

// Homes lists the chosen homes, then the default one and any others that exist.
func (m *Manager) Homes() []Home {
	settings, _ := m.store.Settings.Read()
	return findHomes(settings.DSH)
}

func findHomes(settings store.DSHSettings) []Home {
	var homes []Home
	standard := DefaultHome()
	add := func(dir string, chosen bool) {
		if !slices.ContainsFunc(homes, func(h Home) bool { return samePlace(h.Path, dir) }) {
			homes = append(homes, Home{
				Path: dir, Exists: paths.IsDir(dir), Default: samePlace(dir, standard), Chosen: chosen, Profiles: profilesOf(dir),
			})
		}
	}
	for _, dir := range settings.Homes {
		add(absolute(dir), true)
	}
	add(standard, len(settings.Homes) == 0)
	appData, _ := os.UserConfigDir()
	for _, dir := range []string{absolute("~/.dsh"), filepath.Join(appData, "dsh-desktop", "harness")} {
		if filepath.IsAbs(dir) && paths.IsDir(dir) {
			add(dir, false)
		}
	}
	return homes
}

func profilesOf(home string) []string {
	names := []string{}
	entries, _ := os.ReadDir(filepath.Join(home, "profiles"))
	for _, entry := range entries {
		dir := profileDir(home, entry.Name())
		if entry.Name() != "node_modules" && (paths.Exists(filepath.Join(dir, "package.json")) || paths.Exists(filepath.Join(dir, patchName))) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// offers reports whether the home has a profile, or DSH would make it on first use.
func (h Home) offers(profile string) bool {
	return slices.Contains(h.Profiles, profile) || slices.Contains(stockProfiles, profile)
}

func profileDir(home, profile string) string { return filepath.Join(home, "profiles", profile) }

// patchPath names a profile's patch file, or the home's for profile "".
func patchPath(home, profile string) string {
	if profile == "" {
		return filepath.Join(home, patchName)
	}
	return filepath.Join(profileDir(home, profile), patchName)
}

func samePlace(a, b string) bool {
	return paths.Same(a, b) || paths.Same(paths.Resolve(a), paths.Resolve(b))
}
