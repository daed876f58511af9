package search

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/git"
)

type fileInfo struct {
	folder  bool
	size    int64
	changed time.Time
}

// All other stamps are odd.
const (
	// unsettled is the stamp of a file that changed while it was being looked at, or so shortly
	// before that a second edit could fall within the same tick of the disk's clock.
	unsettled = 0
	absent    = 2
)

// stamp changes when the file does. The file was looked at between from and until.
func (f fileInfo) stamp(from, until time.Time) uint64 {
	tick := 20 * time.Millisecond
	if f.changed.Nanosecond()%int(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT.
	}
	if f.changed.After(from.Add(-tick)) && f.changed.Before(until.Add(tick)) {
		return unsettled
	}
	return (uint64(f.changed.UnixNano())*0x9e3779b97f4a7c15+uint64(f.size))<<1 | 1
}

// tree lists the files that may be searched. It walks the disk itself, and asks Git only about
// names that are new to it, or when Git's rules may have changed. A watcher would be faster
// still, but it loses events, and on Windows it stops people from renaming folders.
type tree struct {
	repo     git.Repo
	top      *node
	git      gitState
	listedAt time.Time
}

// node is a file or folder about which we know whether Git ignores it.
type node struct {
	path           string
	wanted         bool
	stamp          uint64 // Of the file, or of the folder's .gitignore.
	visited        bool
	files, folders map[string]*node
}

func (n *node) children(folders bool) *map[string]*node {
	if folders {
		return &n.folders
	}
	return &n.files
}

// child finds or adds a name, which is wanted unless the name itself rules it out.
func (n *node) child(name string, folder bool) *node {
	children := n.children(folder)
	if *children == nil {
		*children = map[string]*node{}
	}
	if (*children)[name] == nil {
		child := &node{path: path.Join(n.path, name)}
		child.wanted = folder && !closedFolders[strings.ToLower(name)] || !folder && admits(name) && !isAociIndex(child.path)
		(*children)[name] = child
	}
	return (*children)[name]
}

// findings are what a walk saw.
type findings struct {
	files, folders []*node
	// unknown names wait for Git's word.
	unknown      []*node
	rulesChanged bool
}

// scan returns the searchable files, with current stamps, in no order.
func (t *tree) scan(ctx context.Context) ([]*node, error) {
	if t.top != nil && !t.git.changed() {
		if files, current, err := t.walk(ctx); current || err != nil {
			return files, err
		}
	}
	if err := t.list(ctx); err != nil {
		return nil, err
	}
	files, _, err := t.walk(ctx)
	return files, err
}

func (t *tree) list(ctx context.Context) (err error) {
	t.top, t.listedAt = nil, time.Now()
	if t.git, err = readGitState(ctx, t.repo); err != nil {
		return err
	}
	files, err := t.repo.Files(ctx)
	if err != nil {
		return err
	}
	t.top = &node{}
	for _, file := range files {
		at, parts := t.top, strings.Split(strings.TrimSuffix(file, "/"), "/")
		for i, name := range parts {
			at = at.child(name, i < len(parts)-1)
		}
	}
	return nil
}

// walk goes down level by level. It gives up, not current, where a new list is needed or cheaper.
func (t *tree) walk(ctx context.Context) (files []*node, current bool, err error) {
	const fewNames = 200
	again := t.top.visited
	var buffers [maxWorkers][8 << 10]byte
	for level := []*node{t.top}; len(level) > 0; {
		var unknown []*node
		for len(level) > 0 {
			var found [maxWorkers]findings
			inParallel(len(level), func(worker, i int) { t.visit(level[i], buffers[worker][:], &found[worker]) })
			level = nil
			for _, f := range found {
				files, level, unknown = append(files, f.files...), append(level, f.folders...), append(unknown, f.unknown...)
				if again && (f.rulesChanged || len(unknown) > fewNames) {
					return nil, false, nil
				}
			}
		}
		if err := t.ask(ctx, unknown); err != nil {
			t.top = nil
			return nil, false, err
		}
		for _, n := range unknown {
			if n.wanted && n.folders != nil {
				level = append(level, n)
			} else if n.wanted {
				files = append(files, n)
			}
		}
	}
	return files, true, nil
}

func (t *tree) visit(folder *node, buffer []byte, found *findings) {
	before, rules, nested, now := *found, uint64(absent), false, time.Now()
	readFolder(filepath.Join(t.repo.Root, folder.path), buffer, func(name string, info fileInfo) {
		switch name {
		case ".git":
			nested = folder != t.top
		case ".gitignore":
			rules = info.stamp(t.listedAt, now)
		}
		child, known := (*folder.children(info.folder))[name]
		if !known {
			child = folder.child(name, info.folder)
		}
		if !known && info.folder {
			child.folders = map[string]*node{}
			// Git lists a submodule as if it were a file.
			if folder.files[name] != nil {
				child.wanted, found.rulesChanged = false, true
			}
		}
		if !info.folder {
			child.stamp = info.stamp(now, now)
		}
		switch {
		case !child.wanted:
		case !known:
			found.unknown = append(found.unknown, child)
		case info.folder:
			found.folders = append(found.folders, child)
		default:
			found.files = append(found.files, child)
		}
	})
	if nested {
		*found, folder.files, folder.folders = before, nil, nil
		return
	}
	found.rulesChanged = found.rulesChanged || folder.visited && (rules != folder.stamp || rules == unsettled)
	folder.stamp, folder.visited = rules, true
}

// ask learns which of the new names Git ignores.
func (t *tree) ask(ctx context.Context, unknown []*node) error {
	if len(unknown) == 0 {
		return nil
	}
	names := make([]string, len(unknown))
	for i, n := range unknown {
		names[i] = "./" + n.path // Or a leading colon would be read as an instruction.
	}
	ignored, err := t.repo.Ignored(ctx, names)
	slices.Sort(ignored)
	for i, n := range unknown {
		_, isIgnored := slices.BinarySearch(ignored, names[i])
		n.wanted = !isIgnored
	}
	return err
}
