package brief

import (
	"context"
	"fmt"
	"os"
	"path"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/platform/paths"
	"aocitray/backend/source"
)

// sight is the project's files at one moment.
type sight struct {
	At    time.Time           `json:"at"`
	Files map[string]seenFile `json:"files"`
}

type seenFile struct {
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// Content is the same for the same bytes, so a file that was only touched has not changed.
	Content string `json:"content"`
}

// Some file systems keep times to two seconds, and a second edit within them leaves no trace.
const coarsestClock = 2 * time.Second

// look takes a sight of the project. It reads only the files that may have changed since an earlier one.
func look(ctx context.Context, root string, earlier sight) (sight, error) {
	now := sight{At: time.Now(), Files: map[string]seenFile{}}
	tree, err := source.Open(ctx, root)
	if err != nil {
		return now, err
	}
	// The index's own files change with every update, and aoci_changes tells of that.
	names := lists.Without(tree.Paths(), aoci.IndexFiles())
	files := make([]seenFile, len(names))
	parallel.For(len(names), func(_, i int) {
		if ctx.Err() == nil {
			files[i] = earlier.lookAgain(root, names[i])
		}
	})
	for i, name := range names {
		if files[i].Content != "" {
			now.Files[name] = files[i]
		}
	}
	return now, ctx.Err()
}

// lookAgain gives no content for what is not a file.
func (s sight) lookAgain(root, name string) seenFile {
	place := index.At(root).Path(name)
	info, err := os.Lstat(place)
	if err != nil || !paths.IsFile(info) {
		return seenFile{}
	}
	before, wasSeen := s.Files[name]
	untouched := wasSeen && before.Size == info.Size() && before.Modified.Equal(info.ModTime())
	if untouched && before.Modified.Before(s.At.Add(-coarsestClock)) {
		return before
	}
	file := seenFile{Size: info.Size(), Modified: info.ModTime()}
	// A file that is large, or that another program holds, goes by its size and time.
	file.Content = fmt.Sprint(file.Size, file.Modified.UnixNano())
	if file.Size > source.MaxSize {
		return file
	}
	if hash, err := digest.File(place); err == nil {
		file.Content = digest.Short(hash)
	}
	return file
}

// differences names the files that were added, changed or removed since an earlier sight.
func (s sight) differences(earlier sight) (names []string) {
	for name, file := range s.Files {
		if file.Content != earlier.Files[name].Content {
			names = append(names, name)
		}
	}
	for name := range earlier.Files {
		if _, stays := s.Files[name]; !stays {
			names = append(names, name)
		}
	}
	return names
}

// changedAt says when a file changed, given that it did so after a moment. For a file that is gone,
// or was moved here with its old time, that is the time of a folder above it. It is zero if unknown.
func changedAt(root, name string, after time.Time) time.Time {
	for ; ; name = path.Dir(name) {
		info, err := os.Lstat(index.At(root).Path(name))
		if err == nil && info.ModTime().After(after.Add(-clockLag)) {
			return info.ModTime()
		}
		if name == "." {
			return time.Time{}
		}
	}
}
