package brief

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"aocitray/backend/index"
)

// folderCounts holds a number of files or entries for each folder.
type folderCounts map[string]int

// foldersOf lists the folders above a path, outermost first, each with its closing slash.
func foldersOf(file string) (folders []string) {
	for i, letter := range file {
		// The two slashes of "database://" close no folder.
		if letter == '/' && !strings.HasSuffix(file[:i], ":") && !strings.HasSuffix(file[:i], ":/") {
			folders = append(folders, file[:i+1])
		}
	}
	return folders
}

// countFolders counts, for each folder below top, the paths anywhere under it.
func countFolders(paths []string, top string) folderCounts {
	counts := folderCounts{}
	for _, file := range paths {
		for _, folder := range foldersOf(file) {
			if !index.IsUnder(top, strings.TrimSuffix(folder, "/")) {
				counts[folder]++
			}
		}
	}
	return counts
}

// searchOnly counts the files of the outermost folders that search reads and the index passes over.
// A folder whose files only wait for their entries is not among them.
func searchOnly(searchable, indexed []string) folderCounts {
	inIndex := countFolders(indexed, ".")
	counts := folderCounts{}
	for _, file := range searchable {
		folders := foldersOf(file)
		if i := slices.IndexFunc(folders, func(folder string) bool { return inIndex[folder] == 0 }); i >= 0 {
			counts[folders[i]]++
		}
	}
	return counts
}

// listFolders writes the largest folders that fit, in the order of their names, and counts the others.
func (p *page) listFolders(heading string, share int, counts folderCounts) (leftOut int) {
	largestFirst := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
	lines := textsOf(largestFirst, func(folder string) string { return fmt.Sprintf("%s %d", plain(folder), counts[folder]) })
	var chosen []string
	for _, i := range p.fitting(heading, share, lines) {
		chosen = append(chosen, lines[i])
	}
	slices.Sort(chosen)
	return len(counts) - len(p.list(heading, share, chosen))
}
