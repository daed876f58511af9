package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/windows/registry"

	"aocitray/backend/platform/version"
)

// usualPlaces lists where git.exe may be. The registry knows an install newer than our PATH.
func usualPlaces() []string {
	var places []string
	for _, hive := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		if key, err := registry.OpenKey(hive, `SOFTWARE\GitForWindows`, registry.QUERY_VALUE); err == nil {
			if dir, _, err := key.GetStringValue("InstallPath"); err == nil {
				places = append(places, filepath.Join(dir, `cmd\git.exe`))
			}
			_ = key.Close()
		}
	}
	for _, place := range [][2]string{
		{"ProgramFiles", `Git`},
		{"ProgramFiles(x86)", `Git`},
		{"LOCALAPPDATA", `Programs\Git`},
		{"USERPROFILE", `scoop\apps\git\current`},
	} {
		if base := os.Getenv(place[0]); base != "" {
			places = append(places, filepath.Join(base, place[1], `cmd\git.exe`))
		}
	}
	// GitHub Desktop keeps a folder for each version, and deletes the older ones in time.
	desktop := filepath.Join(os.Getenv("LOCALAPPDATA"), "GitHubDesktop")
	apps, _ := fs.Glob(os.DirFS(desktop), "app-*")
	slices.SortFunc(apps, func(a, b string) int { return version.Compare(b[len("app-"):], a[len("app-"):]) })
	for _, app := range apps {
		places = append(places, filepath.Join(desktop, app, `resources\app\git\cmd\git.exe`))
	}
	return places
}
