package source

import "os"

// readFolder yields what is in a folder, without following links. Windows lists sizes and
// times along with the names. Cloud placeholders are irregular, and count; a junction is
// irregular too but not a folder, so it is never entered.
func readFolder(path string, _ []byte, yield func(name string, info fileInfo)) {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().Type()&^(os.ModeDir|os.ModeIrregular) == 0 {
			yield(entry.Name(), fileInfo{folder: info.IsDir(), size: info.Size(), changed: info.ModTime()})
		}
	}
}
