package notes

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/source"
)

const maxBoundMiB = 16

// workTree tells where the files of notes are now, and whether they have changed. It sees only
// those that package source lists, so a note never carries the hash of a secret or an ignored file.
type workTree struct {
	root    string
	scanner *source.Scanner
	files   map[string]*file
	looks   int
	// renames has Git's word on where files went, as of the commit renamesAt, back to renamesSince.
	renames      map[string]string
	renamesAt    string
	renamesSince time.Time

	// These hold for one look.
	looked bool
	bySize []*file
}

// file is what we know of a file for as long as its stamp stays the same.
type file struct {
	path  string
	stamp uint64
	// look is the number of the last look that saw it.
	look int
	// size is that on disk, or -1 until it is needed.
	size int64
	// bound is nil until the file is read.
	bound *binding
}

func newWorkTree(root string) *workTree {
	skipNone := func(string) bool { return false }
	return &workTree{root: root, scanner: source.NewScanner(root, skipNone), files: map[string]*file{}}
}

func (w *workTree) forgetLook() {
	w.looked = false
	w.bySize = nil
}

// look must come before any question about the files of these notes. It costs nothing if they name none.
func (w *workTree) look(ctx context.Context, notes []*claim) error {
	if !slices.ContainsFunc(notes, func(c *claim) bool { return len(c.lastBound()) > 0 }) {
		return nil
	}
	if err := w.scan(ctx); err != nil {
		return err
	}
	var oldestLost time.Time
	for _, c := range notes {
		lost := slices.ContainsFunc(c.lastBound(), func(b binding) bool { return w.files[b.Path] == nil })
		if written := c.publications[0].At; lost && (oldestLost.IsZero() || written.Before(oldestLost)) {
			oldestLost = written
		}
	}
	if !oldestLost.IsZero() {
		w.learnRenames(ctx, oldestLost)
	}
	return nil
}

func (w *workTree) scan(ctx context.Context) error {
	if w.looked {
		return nil
	}
	listed, err := w.scanner.Scan(ctx)
	if err != nil {
		return err
	}
	w.looks++
	for _, seen := range listed {
		known := w.files[seen.Path]
		if known == nil || known.stamp != seen.Stamp || seen.Stamp == source.Unsettled {
			known = &file{path: seen.Path, stamp: seen.Stamp, size: -1}
			w.files[seen.Path] = known
		}
		known.look = w.looks
	}
	for name, known := range w.files {
		if known.look != w.looks {
			delete(w.files, name)
		}
	}
	w.looked = true
	return nil
}

// learnRenames asks Git for the renames that were committed since a time. They find a file that
// was moved and also edited. Without them its notes are stale all the same, so a failure is no error.
func (w *workTree) learnRenames(ctx context.Context, since time.Time) {
	head := w.scanner.Head()
	if head == w.renamesAt && !since.Before(w.renamesSince) {
		return
	}
	w.renamesAt = head
	w.renamesSince = since
	// The rename may have been made on another branch before the note was written.
	const branchLife = 30 * 24 * time.Hour
	w.renames, _ = git.Repo{Root: w.root}.Renames(ctx, since.Add(-branchLife))
}

// areAsIn reports whether the files have the bytes to which a record binds them.
func (w *workTree) areAsIn(r *record) bool {
	return !slices.ContainsFunc(r.Bound, w.hasChanged)
}

func (w *workTree) hasChanged(was binding) bool {
	now := w.locate(was)
	if now == nil {
		return was.SHA256 != ""
	}
	bound, err := w.read(now)
	return err != nil || bound.SHA256 != was.SHA256
}

// locate finds a file under its own name, else by its bytes, else by Git's renames. It is nil if the file is gone.
func (w *workTree) locate(was binding) *file {
	if inPlace := w.files[was.Path]; inPlace != nil {
		return inPlace
	}
	if same := w.withBytesOf(was); same != nil {
		return same
	}
	name := was.Path
	// A file may have been renamed in a circle.
	for range len(w.renames) {
		name = w.renames[name]
		if name == "" || w.files[name] != nil {
			break
		}
	}
	return w.files[name]
}

// withBytesOf finds a file with that content, and prefers one with the same base name.
func (w *workTree) withBytesOf(was binding) *file {
	// One empty file says nothing about another.
	if was.Size == 0 {
		return nil
	}
	files := w.sortedBySize()
	first, _ := slices.BinarySearchFunc(files, was.Size, func(f *file, size int64) int { return cmp.Compare(f.size, size) })
	var found *file
	for _, candidate := range files[first:] {
		if candidate.size > was.Size+was.Lines {
			break
		}
		if bound, err := w.read(candidate); err != nil || bound.SHA256 != was.SHA256 {
			continue
		}
		if found == nil || path.Base(candidate.path) == path.Base(was.Path) {
			found = candidate
		}
	}
	return found
}

func (w *workTree) sortedBySize() []*file {
	if w.bySize != nil {
		return w.bySize
	}
	for _, f := range w.files {
		if f.size < 0 {
			if info, err := os.Lstat(filepath.Join(w.root, f.path)); err == nil {
				f.size = info.Size()
			}
		}
		w.bySize = append(w.bySize, f)
	}
	slices.SortFunc(w.bySize, func(a, b *file) int { return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.path, b.path)) })
	return w.bySize
}

// read hashes a file. Pictures count too, since nothing of the content is shown.
func (w *workTree) read(f *file) (binding, error) {
	if f.bound != nil {
		return *f.bound, nil
	}
	opened, err := os.OpenInRoot(w.root, f.path)
	if err != nil {
		return binding{}, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxBoundMiB<<20+1))
	if err != nil {
		return binding{}, err
	}
	if len(content) > maxBoundMiB<<20 {
		return binding{}, fault.New("note_file_large", "path", f.path, "limit", maxBoundMiB)
	}
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	hash := sha256.Sum256(content)
	f.bound = &binding{
		Path: f.path, SHA256: hex.EncodeToString(hash[:]),
		Size: int64(len(content)), Lines: int64(bytes.Count(content, []byte("\n"))),
	}
	return *f.bound, nil
}

// bind records files, which must all exist, as they are now.
func (w *workTree) bind(ctx context.Context, names []string) ([]binding, error) {
	var all []binding
	for _, name := range names {
		if err := w.scan(ctx); err != nil {
			return nil, err
		}
		if w.files[name] == nil {
			return nil, fault.New("note_file_unknown", "path", name)
		}
		bound, err := w.read(w.files[name])
		if err != nil {
			return nil, err
		}
		all = append(all, bound)
	}
	return all, nil
}

// rebind records files again, wherever they have gone.
func (w *workTree) rebind(earlier []binding) ([]binding, error) {
	var all []binding
	for _, was := range earlier {
		now := w.locate(was)
		if now == nil {
			all = append(all, binding{Path: was.Path})
			continue
		}
		bound, err := w.read(now)
		if err != nil {
			return nil, err
		}
		all = append(all, bound)
	}
	return all, nil
}

// inRepository turns paths as people and models write them into Git's.
func inRepository(root string, names []string) []string {
	var cleaned []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		if filepath.IsAbs(name) {
			// Only the folder is resolved: a link must not pass for the file that it leads to.
			inRealFolder := filepath.Join(paths.Resolve(filepath.Dir(name)), filepath.Base(name))
			if relative, err := filepath.Rel(paths.Resolve(root), inRealFolder); err == nil {
				name = relative
			}
		}
		cleaned = append(cleaned, path.Clean(strings.ReplaceAll(name, `\`, "/")))
	}
	return cleaned
}
