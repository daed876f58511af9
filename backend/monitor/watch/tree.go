package watch

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/wait"
	"aocitray/backend/store"
)

const (
	// One save is several events, and one Git call serves a whole burst.
	gatherFor = 200 * time.Millisecond
	// Past this many events at once, listing the tree is cheaper than following them.
	maxPending = 5000
	// In polling, a listing is followed by a rest this many times as long.
	pollRestFactor = 50
	// On Windows a storm anywhere on the drive asks for one listing after another.
	relistRestFactor = 4
)

var pollEvery = 30 * time.Second

// tree is one watched repository. Paths in it are relative, with forward slashes.
type tree struct {
	watcher *Watcher
	source  source
	// given is the repository's name as Watch got it.
	given  string
	stop   context.CancelFunc
	signal chan struct{}
	edits  edits

	// Only the tree's own goroutine uses these.

	// root is the repository's real name, as of the last listing.
	root string
	// gitDir holds HEAD. That of a worktree or a submodule lies outside root, and sends no events.
	gitDir string
	// releaseSource ends the source's cover.
	releaseSource func()
	// namesHash sums up the files of the last listing, to notice one that has gone.
	namesHash uint64
	// away is true while the repository cannot be listed.
	away bool

	mu      sync.Mutex
	ignored map[string]bool
	pending map[string]edit
	// eventsLost is set when the events no longer tell the whole story.
	eventsLost bool
}

func newTree(w *Watcher, given string, since time.Time, stop context.CancelFunc) *tree {
	return &tree{
		watcher:       w,
		source:        w.source,
		given:         given,
		stop:          stop,
		signal:        make(chan struct{}, 1),
		edits:         edits{from: since, byPath: map[string]edit{}},
		releaseSource: func() {},
		ignored:       map[string]bool{},
		pending:       map[string]edit{},
	}
}

// receive runs for every event, so it only filters and queues.
func (t *tree) receive(name string, e event) {
	if inGitFolder(name) {
		t.wake()
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	onlyContentsChanged := e.modified && (name == "." || name == aoci.StateDir)
	if onlyContentsChanged || t.passedOver(name) {
		return
	}
	if name == "." || len(t.pending) >= maxPending {
		t.eventsLost = true
	} else {
		latest := edit{at: time.Now(), created: e.created, onlyModified: e.modified}
		if earlier, seen := t.pending[name]; seen {
			latest.created = earlier.created
			latest.onlyModified = earlier.onlyModified && e.modified
		}
		t.pending[name] = latest
	}
	t.wake()
}

func (t *tree) wake() {
	select {
	case t.signal <- struct{}{}:
	default:
	}
}

func (t *tree) repo() git.Repo { return git.Repo{Root: t.root} }

func (t *tree) absolute(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

func isIndexFile(name string) bool { return slices.Contains(aoci.IndexFiles(), name) }

// isTeamNote is true for what is no edit to the project, though a check should see that Git lacks it.
func isTeamNote(name string) bool {
	isTheirFolder := name == store.TeamNotesFolder || name == path.Dir(store.TeamNotesFolder)
	return isTheirFolder || strings.HasPrefix(name, store.TeamNotesFolder+"/")
}

// passedOver is true for Git's folder, aoci's ledger and the like, and all that is ignored.
// The caller holds mu.
func (t *tree) passedOver(name string) bool {
	if name == aoci.StateDir || isIndexFile(name) {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		if t.ignored[name] || name == aoci.StateDir || path.Base(name) == ".git" {
			return true
		}
	}
	return false
}

// run lists and follows the repository, or polls it, until ctx ends.
func (t *tree) run(ctx context.Context) {
	defer t.leave()
	for ctx.Err() == nil {
		began := time.Now()
		err := t.relist(ctx)
		listingTook := time.Since(began)
		t.watcher.changed()
		if err == nil {
			nextListing := time.Now().Add(min(relistRestFactor*listingTook, pollEvery))
			err = t.follow(ctx)
			sleep(ctx, time.Until(nextListing))
		}
		if err != nil && ctx.Err() == nil {
			slog.Debug("polling instead of watching", "root", t.root, "error", err)
			t.unwatch()
			rest := min(pollRestFactor*listingTook, 10*pollEvery)
			sleep(ctx, max(pollEvery, rest))
		}
	}
}

// locate finds the repository's real name. A link or a drive letter can come to lead elsewhere.
func (t *tree) locate() {
	root := paths.Resolve(t.given)
	if root == t.root {
		return
	}
	t.leave()
	t.root, t.gitDir = root, ""
	t.watcher.subscribe(root, t)
}

// leave gives up the place that locate found.
func (t *tree) leave() {
	if t.root != "" {
		t.unwatch()
		t.watcher.unsubscribe(t.root, t)
	}
}

func (t *tree) unwatch() {
	t.dropFolders()
	t.releaseSource()
	t.releaseSource = func() {}
}

// dropFolders spares the folders that another tree needs, such as those of a project inside this one.
func (t *tree) dropFolders() {
	t.source.dropFolders(t.root, func(dir string) bool {
		_, owners := t.watcher.innermost(dir)
		return slices.ContainsFunc(owners, func(owner *tree) bool { return owner != t })
	})
}

// sleep ends early with ctx, which its callers look at next.
func sleep(ctx context.Context, length time.Duration) { _ = wait.For(ctx, length) }

// follow counts events until the tree must be listed again.
func (t *tree) follow(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.signal:
		case <-time.After(pollEvery):
		}
		// Renaming a folder further up sends the repository no event.
		if !paths.IsDir(t.root) {
			return nil
		}
		sleep(ctx, gatherFor)
		t.mu.Lock()
		batch, lost := t.pending, t.eventsLost
		t.pending, t.eventsLost = map[string]edit{}, false
		t.mu.Unlock()
		reshaped, err := t.count(ctx, batch)
		gitMoved := t.lookAtGit()
		if gitMoved || len(batch) > 0 {
			t.watcher.changed()
		}
		if err != nil || lost || reshaped {
			return err
		}
	}
}

// count notes a batch of events. It reports whether folders or ignore rules changed, which
// only a new listing can follow.
func (t *tree) count(ctx context.Context, batch map[string]edit) (reshaped bool, err error) {
	maps.DeleteFunc(batch, func(name string, e edit) bool { return e.onlyModified && paths.IsDir(t.absolute(name)) })
	if len(batch) == 0 {
		return false, nil
	}
	ignored, err := t.repo().Ignored(ctx, slices.Collect(maps.Keys(batch)))
	if err != nil {
		// Git refuses a path inside a submodule or beyond a link. The listing knows better.
		return true, ctx.Err()
	}
	for _, name := range ignored {
		if !isIndexFile(name) {
			delete(batch, name)
			t.ignore(name)
		}
	}
	for name, e := range batch {
		info, err := os.Lstat(t.absolute(name))
		switch {
		case err == nil && info.IsDir():
			// It is new, or was deleted and made again, as a branch switch does.
			t.edits.touch(e.at)
			reshaped = true
		case strings.HasPrefix(name, "aoci.") && !strings.Contains(name, "/"), isIndexFile(name), isTeamNote(name):
			t.edits.touch(e.at)
		default:
			t.edits.note(name, e, err == nil)
			reshaped = reshaped || path.Base(name) == ".gitignore"
		}
	}
	return reshaped, nil
}

// ignore remembers Git's answer, so that a log that is written all day starts no process.
func (t *tree) ignore(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.ignored) < maxEdits {
		t.ignored[name] = true
	}
}
