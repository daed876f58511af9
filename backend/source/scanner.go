package source

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/git"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/platform/paths"
)

// Scanner is for a reader that comes back often and needs to know which files have changed.
//
// It walks the disk itself, and asks Git only about names that are new to it, or when Git's
// rules may have changed. A watcher would be faster still, but it loses events, and on Windows
// it stops people from renaming folders.
type Scanner struct {
	repo git.Repo
	skip func(file string) bool
	// top is nil until Git has listed the files.
	top          *node
	git          gitState
	listedAt     time.Time
	repositories []string
}

// Stamped is a file, and a number that changes when the file does.
type Stamped struct {
	Path  string
	Stamp uint64
}

// NewScanner makes a scanner for the repository whose top folder is root. It passes over the
// files for which skip is true, as well as those that the rule withholds.
func NewScanner(root string, skip func(file string) bool) *Scanner {
	return &Scanner{repo: git.Repo{Root: root}, skip: skip}
}

// Head returns the commit that was checked out at the last scan, or "" before the first commit.
func (s *Scanner) Head() string { return s.git.head }

// Repositories lists, sorted, the submodules and other repositories that the last scan passed over.
func (s *Scanner) Repositories() []string { return s.repositories }

// Scan returns, in no order, the files that may be read as far as their names tell.
// It must not run beside another call of Scan or Read.
func (s *Scanner) Scan(ctx context.Context) ([]Stamped, error) {
	if s.top != nil && !s.git.changed() {
		files, complete, err := s.walk(ctx)
		if complete || err != nil {
			return files, err
		}
	}
	if err := s.list(ctx); err != nil {
		return nil, err
	}
	files, _, err := s.walk(ctx)
	return files, err
}

// Read is like Tree.Read, but what Git ignores is as of the last scan. Reads may run together.
func (s *Scanner) Read(file string) (File, error) {
	info, err := locate(s.repo.Root, file)
	if err != nil {
		return File{}, err
	}
	if !s.top.allows(file) {
		return File{}, withheldError{file, Outside}
	}
	return readLocated(s.repo.Root, file, info)
}

// node is a file or folder about which we know whether Git ignores it.
type node struct {
	path    string
	allowed bool
	// stamp is that of the file, or of the folder's .gitignore.
	stamp   uint64
	visited bool
	// Both are nil for a file.
	files, folders map[string]*node
}

func newFolder(path string) *node {
	return &node{path: path, files: map[string]*node{}, folders: map[string]*node{}}
}

func (n *node) isFolder() bool { return n.folders != nil }

// allows reports whether a file below the folder is known and allowed, as are the folders between.
func (n *node) allows(file string) bool {
	if n == nil || !n.allowed {
		return false
	}
	folder, rest, isDeeper := strings.Cut(file, "/")
	if isDeeper {
		return n.folders[folder].allows(rest)
	}
	return n.files[file] != nil && n.files[file].allowed
}

// child finds or adds a name in a folder. A new one is allowed unless the name rules it out.
func (s *Scanner) child(folder *node, name string, isFolder bool) (child *node, isNew bool) {
	siblings := folder.files
	if isFolder {
		siblings = folder.folders
	}
	if known := siblings[name]; known != nil {
		return known, false
	}
	if isFolder {
		child = newFolder(path.Join(folder.path, name))
		child.allowed = judgeFolderName(name) == ""
	} else {
		child = &node{path: path.Join(folder.path, name)}
		child.allowed = judgeFileName(name) == "" && !s.skip(child.path)
	}
	child.allowed = child.allowed && !s.git.isPrivate(child.path)
	siblings[name] = child
	return child, true
}

// list starts again from Git's list of files.
func (s *Scanner) list(ctx context.Context) (err error) {
	s.top = nil
	s.listedAt = time.Now()
	s.git, err = readGitState(ctx, s.repo)
	if err != nil {
		return err
	}
	files, err := s.repo.Files(ctx)
	if err != nil {
		return err
	}
	s.top = newFolder("")
	s.top.allowed = true
	for _, file := range files {
		at := s.top
		names := strings.Split(strings.TrimSuffix(file, "/"), "/")
		for i, name := range names {
			at, _ = s.child(at, name, i < len(names)-1)
		}
	}
	return nil
}

// findings are what a walk saw in some folders.
type findings struct {
	files   []Stamped
	folders []*node
	// repositories are the folders that have a history of their own.
	repositories []string
	// newNames wait until Git has said whether it ignores them.
	newNames     []*node
	rulesChanged bool
}

func (f *findings) add(n *node) {
	if n.isFolder() {
		f.folders = append(f.folders, n)
	} else {
		f.files = append(f.files, Stamped{n.path, n.stamp})
	}
}

// walk goes down the folders level by level. It stops, incomplete, if the rules for ignoring have
// changed or many names are new. A new list from Git is then the way to go on.
func (s *Scanner) walk(ctx context.Context) (files []Stamped, complete bool, err error) {
	const fewNames = 200
	mayGiveUp := s.top.visited
	var buffers [parallel.MaxWorkers][8 << 10]byte
	all := findings{folders: []*node{s.top}}
	for len(all.folders) > 0 {
		level := all.folders
		all.folders = nil
		var each [parallel.MaxWorkers]findings
		parallel.For(len(level), func(worker, i int) { s.visit(level[i], buffers[worker][:], &each[worker]) })
		for _, found := range each {
			all.files = append(all.files, found.files...)
			all.folders = append(all.folders, found.folders...)
			all.newNames = append(all.newNames, found.newNames...)
			all.repositories = append(all.repositories, found.repositories...)
			if mayGiveUp && (found.rulesChanged || len(all.newNames) > fewNames) {
				return nil, false, nil
			}
		}
		// Git is asked as late as possible, so that it is asked seldom.
		if len(all.folders) == 0 && len(all.newNames) > 0 {
			if err := s.judgeNewNames(ctx, &all); err != nil {
				s.top = nil
				return nil, false, err
			}
		}
	}
	slices.Sort(all.repositories)
	s.repositories = all.repositories
	return all.files, true, nil
}

// visit adds what is in one folder to the findings.
func (s *Scanner) visit(folder *node, buffer []byte, found *findings) {
	before := *found // To take back what is added, should this turn out to be another repository.
	now := time.Now()
	ignoreFile := uint64(absent)
	isRepository := false
	readFolder(filepath.Join(s.repo.Root, folder.path), buffer, func(name string, info fileInfo) {
		switch name {
		case ".git":
			isRepository = true
		case ".gitignore":
			ignoreFile = info.stamp(s.listedAt, now)
		}
		child, isNew := s.child(folder, name, info.folder)
		if !info.folder {
			child.stamp = info.stamp(now, now)
		}
		// Git lists a submodule as if it were a file.
		listedAsFile := info.folder && folder.files[name] != nil
		if isNew && listedAsFile {
			child.allowed = false
			found.rulesChanged = true
		}
		if listedAsFile && paths.Exists(filepath.Join(s.repo.Root, child.path, ".git")) {
			found.repositories = append(found.repositories, child.path)
		}
		switch {
		case !child.allowed:
		case isNew:
			found.newNames = append(found.newNames, child)
		default:
			found.add(child)
		}
	})
	if isRepository && folder != s.top {
		*found = before
		found.repositories = append(found.repositories, folder.path)
		clear(folder.files)
		clear(folder.folders)
		return
	}
	if folder.visited && (ignoreFile != folder.stamp || ignoreFile == Unsettled) {
		found.rulesChanged = true
	}
	folder.stamp = ignoreFile
	folder.visited = true
}

// judgeNewNames adds the new names that Git does not ignore to the findings.
func (s *Scanner) judgeNewNames(ctx context.Context, found *findings) error {
	names := make([]string, len(found.newNames))
	for i, n := range found.newNames {
		names[i] = "./" + n.path // Otherwise Git would read a leading colon as an instruction.
	}
	ignored, err := s.repo.Ignored(ctx, names)
	if err != nil {
		return err
	}
	slices.Sort(ignored)
	for i, n := range found.newNames {
		_, isIgnored := slices.BinarySearch(ignored, names[i])
		n.allowed = !isIgnored
		if n.allowed {
			found.add(n)
		}
	}
	found.newNames = nil
	return nil
}
