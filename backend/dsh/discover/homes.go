package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/paths"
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

// UsualHome is DSH's home unless DSH_HOME says otherwise.
func UsualHome() string { return absolute("~/.dsh") }

// DefaultHome is the home that DSH itself would use.
func DefaultHome() string {
	if dir := os.Getenv("DSH_HOME"); strings.TrimSpace(dir) != "" {
		return absolute(dir)
	}
	return UsualHome()
}

// absolute expands a leading ~, as DSH does.
func absolute(dir string) string {
	dir, _ = filepath.Abs(paths.ExpandHome(dir))
	return dir
}

// Homes lists the chosen homes, then the default one and any others that exist.
func Homes(chosen []string) (homes []Home) {
	for _, dir := range chosen {
		homes = withHome(homes, absolute(dir), true)
	}
	homes = withHome(homes, DefaultHome(), len(chosen) == 0)
	appData, _ := os.UserConfigDir()
	for _, dir := range []string{UsualHome(), filepath.Join(appData, "dsh-desktop", "harness")} {
		if isFolder(dir) {
			homes = withHome(homes, dir, false)
		}
	}
	return homes
}

// withHome adds a home that the list does not have yet.
func withHome(homes []Home, dir string, chosen bool) []Home {
	if slices.ContainsFunc(homes, func(h Home) bool { return SamePlace(h.Path, dir) }) {
		return homes
	}
	isDefault := SamePlace(dir, DefaultHome())
	return append(homes, Home{Path: dir, Exists: paths.IsDir(dir), Default: isDefault, Chosen: chosen, Profiles: profilesOf(dir)})
}

func profilesOf(home string) []string {
	names := []string{}
	entries, _ := os.ReadDir(filepath.Join(home, "profiles"))
	for _, entry := range entries {
		if IsProfile(ProfileDir(home, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// IsProfile reports whether a folder is that of a profile in some home.
func IsProfile(dir string) bool {
	if filepath.Base(filepath.Dir(dir)) != "profiles" || filepath.Base(dir) == "node_modules" {
		return false
	}
	return paths.Exists(filepath.Join(dir, "package.json")) || paths.Exists(filepath.Join(dir, patchName))
}

// Offered lists the profiles that the home has, and those that DSH would make on first use.
func (h Home) Offered() []string { return lists.SortedSet(h.Profiles, stockProfiles) }

// ProfileDir names a profile's folder.
func ProfileDir(home, profile string) string { return filepath.Join(home, "profiles", profile) }

// PatchPath names a profile's patch file, or the home's for profile "".
func PatchPath(home, profile string) string {
	if profile == "" {
		return filepath.Join(home, patchName)
	}
	return filepath.Join(ProfileDir(home, profile), patchName)
}

// SamePlace reports whether two paths lead to one place, through any links.
func SamePlace(a, b string) bool {
	return paths.Same(a, b) || paths.Same(paths.Resolve(a), paths.Resolve(b))
}

func isFolder(path string) bool { return filepath.IsAbs(path) && paths.IsDir(path) }
