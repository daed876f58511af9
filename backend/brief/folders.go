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
	lines := make([]string, len(largestFirst))
	for i, folder := range largestFirst {
		lines[i] = fmt.Sprintf("%s %d", plain(folder), counts[folder])
	}
	trial := page{limit: p.room()}
	var chosen []string
	for _, i := range trial.list(heading, share, lines) {
		chosen = append(chosen, lines[i])
	}
	slices.Sort(chosen)
	return len(counts) - len(p.list(heading, share, chosen))
}
