// Package notes keeps what agents and people have learned about a project.
//
// All that is stored is records (record.go), each in a file of its own that never changes. A
// record either publishes a note or gives a verdict on one. It also binds the note to the bytes
// that its files had at that moment. Records lie on two shelves (shelf.go): the private one in the
// data folder, and the team's in the repository. A file's name is the hash of what it holds, so
// two writers never disagree about a file, and need neither a lock nor a merge.
//
// A status is never stored. Each use looks at the shelves, gathers the records of each note into a
// claim and follows refutations through them (claims.go), and then compares the bindings with the
// files as they are now (files.go).
package notes

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// keepInMemory is how long a project's notes stay read after their last use.
const keepInMemory = 5 * time.Minute

// Library has the notes of all projects. It is safe for concurrent use.
type Library struct {
	store *store.Store

	mutex sync.Mutex
	open  map[place]*collection
}

// place is a folder of private notes, and the work tree whose files they are compared with.
type place struct{ private, root string }

// New makes a library. It touches nothing.
func New(s *store.Store) *Library {
	return &Library{store: s, open: map[place]*collection{}}
}

// Book is one project's notes.
type Book struct {
	library *Library
	project store.Project
}

// Of returns a project's notes. For a worktree, pass its project with Root set to the worktree.
func (l *Library) Of(p store.Project) Book {
	return Book{library: l, project: p}
}

// collection is what this process has read of one place.
type collection struct {
	mutex         sync.Mutex
	expiry        *time.Timer
	private, team *shelf
	claims        claims
	files         *workTree
}

// use runs work alone, on the notes as they are on disk now.
func (b Book) use(work func(*collection) error) error {
	if !b.project.NotesOn() {
		return fault.New("notes_off", "project", b.project.Slug)
	}
	// This also fails once the project is detached, or a newer AOCI Tray has taken the data folder over.
	attached, err := b.library.store.Project(b.project.Slug)
	if err != nil {
		return err
	}
	c := b.library.collectionAt(place{privateFolder(b.library.store, attached.Root), b.project.Root})
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := errors.Join(c.private.look(), c.team.look()); err != nil {
		return err
	}
	c.settle()
	c.files.forgetLook()
	return work(c)
}

// settle brings the claims into step with the shelves. They are made afresh only when a record has
// gone, since that is slow with thousands of notes.
func (c *collection) settle() {
	arrived := slices.Concat(c.private.arrived, c.team.arrived)
	if c.private.lostAny || c.team.lostAny {
		c.claims = newClaims()
		arrived = slices.AppendSeq(slices.Collect(maps.Values(c.private.records)), maps.Values(c.team.records))
	}
	unread := unreadVerdicts(slices.Concat(c.private.skipped, c.team.skipped))
	if len(arrived) > 0 || !maps.Equal(unread, c.claims.unread) {
		c.claims.unread = unread
		c.claims.take(arrived)
	}
	for _, s := range []*shelf{c.private, c.team} {
		s.arrived = nil
		s.lostAny = false
	}
}

func (l *Library) collectionAt(at place) *collection {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c := l.open[at]; c != nil {
		c.expiry.Reset(keepInMemory)
		return c
	}
	c := &collection{
		private: newPrivateShelf(at.private),
		team:    newTeamShelf(at.root),
		claims:  newClaims(),
		files:   newWorkTree(at.root),
	}
	c.expiry = time.AfterFunc(keepInMemory, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		delete(l.open, at)
	})
	l.open[at] = c
	return c
}

// author signs a record with the name that the person's commits carry.
func (b Book) author(ctx context.Context, role Role) Author {
	name, _ := git.Repo{Root: b.project.Root}.Run(ctx, "config", "user.name")
	return Author{Role: role, Name: shorten(oneLine(strings.ToValidUTF8(string(name), "")), maxName)}
}

func privateFolder(s *store.Store, root string) string {
	return s.Path(store.NotesFolder, index.Key(root))
}

// Follow takes a project's private notes along to the folder where it is now.
func Follow(s *store.Store, fromRoot, toRoot string) error {
	from, to := privateFolder(s, fromRoot), privateFolder(s, toRoot)
	files, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, file := range files {
		if err := atomicfile.Rename(filepath.Join(from, file.Name()), filepath.Join(to, file.Name())); err != nil {
			return err
		}
	}
	return nil
}
