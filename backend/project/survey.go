package project

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/git"
)

const (
	bytesPerLine = 40
	// aoci's own reckoning of an index's size.
	indexBaseTokens    = 1800
	indexTokensPerFile = 110
	// Larger files are not read by the model.
	largestFileRead = 1 << 20
	foldersOffered  = 60
)

// Asking aoci takes as long as a scan, and before init it applies other rules. For an estimate
// it is enough to pass over what it usually does: generated folders, tests and secrets.
var usuallyNotIndexed = regexp.MustCompile(
	`(^|/)(node_modules|vendor|dist|build|target|coverage|tmp|__pycache__|\.?venv|\.next|testdata|\.aoci|\.dsh-milieu|\.aen)/` +
		`|^tests?/|_test\.\w+$|\.(test|spec)\.[jt]sx?$|(^|/)(test_[^/]*\.py|\.env[^/]*)$|\.(pem|key|log|bak)$`)

// Folder is a part of a repository that can be left out of a new index.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
}

// survey counts what a new index would cover, and the largest folders of the first two levels.
func survey(ctx context.Context, repo git.Repo, leftOut []string) (covered Folder, folders []Folder, err error) {
	files, err := repo.Files(ctx)
	byPath := map[string]Folder{}
	for _, file := range files {
		if usuallyNotIndexed.MatchString(file) {
			continue
		}
		info, err := os.Lstat(disk{repo.Root}.path(file))
		if err != nil || !info.Mode().IsRegular() || info.Size() > largestFileRead {
			continue
		}
		count := func(f Folder) Folder {
			return Folder{Path: f.Path, Files: f.Files + 1, Lines: f.Lines + 1 + int(info.Size())/bytesPerLine}
		}
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if strings.Count(dir, "/") < 2 {
				byPath[dir] = count(cmp.Or(byPath[dir], Folder{Path: dir}))
			}
		}
		if !slices.ContainsFunc(leftOut, func(dir string) bool { return strings.HasPrefix(file, dir+"/") }) {
			covered = count(covered)
		}
	}
	folders = slices.SortedFunc(maps.Values(byPath), func(a, b Folder) int {
		return cmp.Or(cmp.Compare(b.Files, a.Files), cmp.Compare(a.Path, b.Path))
	})
	folders = folders[:min(foldersOffered, len(folders))]
	slices.SortFunc(folders, func(a, b Folder) int { return cmp.Compare(a.Path+"/", b.Path+"/") })
	return covered, append([]Folder{}, folders...), err
}
