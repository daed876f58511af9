// Package watch counts the edits in repositories as they happen. It only ever hints that a check
// is worth running: the nightly check does not depend on it.
package watch

import (
	"context"
	"path/filepath"
	"sync"
	"time"
)

// Activity is what has happened in a repository.
type Activity struct {
	// Edits counts the files edited since the last check began.
	Edits int
	// Last is when anything last changed that could change the verdict.
	Last time.Time
}

// event says that something happened at an absolute path.
type event struct {
	path    string
	created bool
	// modified is how Windows also reports a folder whose contents changed.
	modified bool
}

// source is the system's way of reporting changes.
type source interface {
	// cover begins to report changes under root, or says why it cannot.
	cover(root string) error
	// needsFolders is true where each folder must be added by itself.
	needsFolders() bool
	addFolder(dir string) error
	// drop ends the reports for a folder and all below it, but for the folders that are spared.
	drop(dir string, spared func(dir string) bool)
	close()
}

// Watcher watches any number of repositories through one source.
type Watcher struct {
	changed func()
	// turn lets one repository at a time be listed, so that 200 do not start 200 Gits at once.
	turn    sync.Mutex
	workers sync.WaitGroup

	mu     sync.Mutex
	source source
	trees  map[string]*tree
}

// New returns a watcher that calls changed, which must not block, whenever an Activity has.
func New(changed func()) *Watcher {
	return &Watcher{changed: changed, trees: map[string]*tree{}}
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
			w.source = newSource(w.dispatch, w.overflow)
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
	w.workers.Wait()
	if w.source != nil {
		w.source.close()
	}
}

// dispatch hands an event to the innermost repository that it lies in.
func (w *Watcher) dispatch(e event) {
	if t := w.innermost(e.path); t != nil {
		t.receive(e)
	}
}

func (w *Watcher) innermost(path string) *tree {
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir := path; ; dir = filepath.Dir(dir) {
		if t := w.trees[dir]; t != nil || dir == filepath.Dir(dir) {
			return t
		}
	}
}

// overflow is called when events were lost.
func (w *Watcher) overflow() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.trees {
		t.receive(event{path: t.root})
	}
}
