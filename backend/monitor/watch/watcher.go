// Package watch counts the edits in repositories as they happen. It only ever hints that a check
// is worth running: the nightly check does not depend on it.
//
// A Watcher has one source of events for the whole computer, and a tree for each repository.
// Each tree has a goroutine that goes round two steps:
//
//  1. List: ask Git what is ignored, have the source cover the repository, and count by their
//     dates the edits that no event told of.
//  2. Follow: count events, until some were lost or the folders have changed. After each batch,
//     and twice a minute, look at the dates of Git's own files, and whether the folder is still there.
//
// Where the source cannot cover a repository, as on a share or a USB disk, the tree sleeps in
// place of following. Repeating the first step is then all the polling there is.
package watch

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// A call to a drive that has stopped answering cannot be cancelled. These limit what waits for one.
var (
	longestTurn   = 10 * time.Second
	closePatience = 5 * time.Second
)

// Activity is what has happened in a repository.
type Activity struct {
	// Edits counts the files edited since the last check began.
	Edits int
	// Last is when anything last changed that could change the verdict.
	Last time.Time
	// Git is when Git last committed, staged, switched or merged, if it has since watching began.
	Git time.Time
}

// event says that something happened at an absolute path.
// An event for a repository's own folder says that it must be listed again.
type event struct {
	path    string
	created bool
	// modified is how Windows also reports a folder whose contents changed.
	modified bool
}

// source is the system's way of reporting changes.
type source interface {
	// cover begins to report changes under root, or says why it cannot.
	// Calling release lets go of what was opened for that.
	cover(root string) (release func(), err error)
	// needsFolders is true where each folder must be added by itself.
	needsFolders() bool
	addFolder(dir string) error
	// dropFolders undoes addFolder for a folder and all below it, but for those that are spared.
	dropFolders(dir string, spared func(dir string) bool)
	close()
}

// Watcher watches any number of repositories through one source.
type Watcher struct {
	changed func()
	// turn lets one repository at a time be listed, so that 200 do not start 200 Gits at once.
	turn    chan struct{}
	workers sync.WaitGroup

	mu     sync.Mutex
	source source
	// trees has the repositories by the names that Watch was given.
	trees map[string]*tree
	// places has them by their real names, which is how events name them.
	places map[string][]*tree
}

// New returns a watcher that calls changed, which must not block, whenever an Activity has.
func New(changed func()) *Watcher {
	return &Watcher{changed: changed, turn: make(chan struct{}, 1), trees: map[string]*tree{}, places: map[string][]*tree{}}
}

// Watch makes these the watched repositories. Each comes with the time to count edits from.
func (w *Watcher) Watch(roots map[string]time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for root, t := range w.trees {
		if _, wanted := roots[root]; !wanted {
			t.stop()
			delete(w.trees, root)
		}
	}
	for root, since := range roots {
		if w.trees[root] != nil {
			continue
		}
		if w.source == nil {
			w.source = newSource(w.dispatch)
		}
		ctx, stop := context.WithCancel(context.Background())
		t := newTree(w, root, since, stop)
		w.trees[root] = t
		w.workers.Go(func() { t.run(ctx) })
	}
}

// Activity says what has happened in a repository, and forgets the edits from before since.
func (w *Watcher) Activity(root string, since time.Time) Activity {
	w.mu.Lock()
	t := w.trees[root]
	w.mu.Unlock()
	if t == nil {
		return Activity{}
	}
	return t.edits.since(since)
}

// Close stops all watching.
func (w *Watcher) Close() {
	w.Watch(nil)
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		w.workers.Wait()
		if w.source != nil {
			w.source.close()
		}
	}()
	select {
	case <-closed:
	case <-time.After(closePatience):
	}
}

// takeTurn waits until no other repository is being listed. A turn that lasts too long ends by itself.
func (w *Watcher) takeTurn(ctx context.Context) (end func(), err error) {
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	passOn := sync.OnceFunc(func() { <-w.turn })
	overdue := time.AfterFunc(longestTurn, passOn)
	return func() {
		overdue.Stop()
		passOn()
	}, nil
}

// subscribe sends a tree the events at and under a place.
func (w *Watcher) subscribe(place string, t *tree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.places[place] = append(w.places[place], t)
}

func (w *Watcher) unsubscribe(place string, t *tree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A copy, because dispatch may be reading the old list.
	others := slices.DeleteFunc(slices.Clone(w.places[place]), func(other *tree) bool { return other == t })
	if len(others) == 0 {
		delete(w.places, place)
	} else {
		w.places[place] = others
	}
}

// dispatch hands an event to the innermost repository that it lies in.
func (w *Watcher) dispatch(e event) {
	place, trees := w.innermost(e.path)
	if len(trees) == 0 {
		return
	}
	name := relative(place, e.path)
	for _, t := range trees {
		t.receive(name, e)
	}
}

// innermost finds the repository that a path lies in. It has several trees if it is watched under several names.
func (w *Watcher) innermost(path string) (place string, trees []*tree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	place = path
	for w.places[place] == nil && place != filepath.Dir(place) {
		place = filepath.Dir(place)
	}
	return place, w.places[place]
}

// relative names a path as Git does: from the repository's top, with forward slashes.
func relative(root, path string) string {
	name, _ := filepath.Rel(root, path)
	return filepath.ToSlash(name)
}
