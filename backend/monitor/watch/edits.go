package watch

import (
	"sync"
	"time"
)

// Past this many files the count stands still, so that a runaway build cannot fill our memory.
const maxEdits = 100_000

type edit struct {
	at time.Time
	// created is true for a file that was not there before its first event.
	created bool
	// onlyModified is true when no event said that the name came or went.
	onlyModified bool
}

// edits is the set of edited files of one repository.
type edits struct {
	mu     sync.Mutex
	from   time.Time
	last   time.Time
	git    time.Time
	byPath map[string]edit
}

// touch notes a change that is no edit of a project file, such as a write to the index.
func (e *edits) touch(at time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if at.After(e.last) {
		e.last = at
	}
}

// touchGit notes a move of Git's, and reports whether it is news.
func (e *edits) touchGit(at time.Time) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	// A date in the future would hide every move until then.
	news := at.After(e.from) && at.After(e.git) && !at.After(time.Now())
	if news {
		e.git = at
	}
	return news
}

// note counts a file. One that came and went, as an editor's temporary file does, is not counted.
func (e *edits) note(path string, latest edit, exists bool) {
	e.touch(latest.at)
	e.mu.Lock()
	defer e.mu.Unlock()
	if first, known := e.byPath[path]; known {
		latest.created = first.created
	}
	if !exists && latest.created {
		delete(e.byPath, path)
	} else if latest.at.After(e.from) && len(e.byPath) < maxEdits {
		e.byPath[path] = latest
	}
}

func (e *edits) countedFrom() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.from
}

// since forgets the edits from before a check began, and says what has happened.
func (e *edits) since(from time.Time) Activity {
	e.mu.Lock()
	defer e.mu.Unlock()
	clockWasSetBack := from.Before(e.from) && e.from.After(time.Now())
	if clockWasSetBack {
		// Our dates lie in the future, where they would hide every new edit.
		e.from, e.last, e.git = time.Time{}, time.Time{}, time.Time{}
		clear(e.byPath)
	}
	if from.After(e.from) {
		// A new map, because one that has held a burst never shrinks.
		kept := map[string]edit{}
		for path, noted := range e.byPath {
			if noted.at.After(from) {
				kept[path] = noted
			}
		}
		e.from, e.byPath = from, kept
	}
	return Activity{Edits: len(e.byPath), Last: e.last, Git: e.git}
}
