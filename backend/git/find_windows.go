package git

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows/registry"
)

// usualPlaces lists patterns for git.exe. The registry knows an install newer than our PATH.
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
		{"LOCALAPPDATA", `GitHubDesktop\app-*\resources\app\git`},
	} {
		if base := os.Getenv(place[0]); base != "" {
			places = append(places, filepath.Join(base, place[1], `cmd\git.exe`))
		}
	}
	return places
}
