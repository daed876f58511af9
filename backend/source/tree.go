package source

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"aocitray/backend/git"
)

// Tree reads one repository's files. It is safe for concurrent use, and needs no closing.
type Tree struct {
	repo git.Repo

	mutex  sync.Mutex
	listed *listing
}

// listing is Git's list of the repository's own files, with what is needed to tell that it is out of date.
type listing struct {
	paths   []string
	takenAt time.Time
	git     gitState
	// ignoreFiles has the stamp of each folder's .gitignore.
	ignoreFiles map[string]uint64
}

// Open lists the files of the repository whose top folder is root.
func Open(ctx context.Context, root string) (*Tree, error) {
	repo := git.Repo{Root: root}
	listed, err := takeListing(ctx, repo)
	if err != nil {
		return nil, err
	}
	return &Tree{repo: repo, listed: listed}, nil
}

// Paths returns, sorted, the files that may be read as far as their names tell.
func (t *Tree) Paths() []string {
	return slices.Clone(t.latest().paths)
}

// Read returns a file's text, if the rule allows it now. Withheld tells why it does not.
func (t *Tree) Read(file string) (File, error) {
	asked := time.Now()
	info, err := locate(t.repo.Root, file)
	if err != nil {
		return File{}, err
	}
	// Git is asked again only about a file that is new to us, or when its rules have changed.
	listed := t.latest()
	isNew := !listed.has(file) && !listed.git.isPrivate(file)
	if isNew || listed.outdatedFor(t.repo.Root, file) {
		listed, err = t.listingSince(asked)
		if err != nil {
			return File{}, err
		}
	}
	if listed.git.isPrivate(file) {
		return File{}, withheldError{file, Secret}
	}
	if !listed.has(file) {
		return File{}, withheldError{file, Outside}
	}
	return readLocated(t.repo.Root, file, info)
}

func (t *Tree) latest() *listing {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.listed
}

// listingSince returns a listing begun after that time. Readers that wait together share one.
func (t *Tree) listingSince(since time.Time) (*listing, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.listed.takenAt.After(since) {
		return t.listed, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	listed, err := takeListing(ctx, t.repo)
	if err != nil {
		return nil, err
	}
	t.listed = listed
	return listed, nil
}

func takeListing(ctx context.Context, repo git.Repo) (*listing, error) {
	takenAt := time.Now()
	state, err := readGitState(ctx, repo)
	if err != nil {
		return nil, err
	}
	files, err := repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	// Git lists a nested repository with a slash at its end, which is no file's name.
	files = slices.DeleteFunc(files, func(file string) bool { return WithheldByName(file) != "" || state.isPrivate(file) })
	slices.Sort(files)

	ignoreFiles := map[string]uint64{}
	for _, file := range files {
		for _, folder := range foldersAbove(file) {
			if _, known := ignoreFiles[folder]; !known {
				ignoreFiles[folder] = StampOf(ignoreFileIn(repo.Root, folder), takenAt)
			}
		}
	}
	return &listing{paths: files, takenAt: takenAt, git: state, ignoreFiles: ignoreFiles}, nil
}

func (l *listing) has(file string) bool {
	_, found := slices.BinarySearch(l.paths, file)
	return found
}

// outdatedFor reports whether anything that decides if Git ignores the file may have changed.
func (l *listing) outdatedFor(root, file string) bool {
	now := time.Now()
	for _, folder := range foldersAbove(file) {
		stamp, isListed := l.ignoreFiles[folder]
		if !isListed {
			continue // It is private, whatever Git ignores there.
		}
		if stamp == Unsettled || stamp != StampOf(ignoreFileIn(root, folder), now) {
			return true
		}
	}
	return l.git.changed()
}

func ignoreFileIn(root, folder string) string {
	return filepath.Join(root, folder, ".gitignore")
}
