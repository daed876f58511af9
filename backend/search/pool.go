package search

import (
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"aocitray/backend/git"
	"aocitray/backend/store"
)

// pool holds the indexes that were used lately, by folder. An idle process holds none.
type pool struct {
	mutex sync.Mutex
	open  map[string]*openIndex
}

var inMemory pool

type openIndex struct {
	index
	// turn is held during a query. Unlike with a mutex, the wait for it can be cancelled.
	turn  chan struct{}
	users int
	idle  *time.Timer
}

func (p *pool) acquire(s *store.Store, root string) *openIndex {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := keyOf(root)
	dir := indexDir(s, key)
	x := p.open[dir]
	if x == nil {
		if p.open == nil {
			p.open = map[string]*openIndex{}
		}
		x = &openIndex{turn: make(chan struct{}, 1), index: index{
			dir: dir, lockPath: lockPath(s, key), tree: tree{repo: git.Repo{Root: root}}, damaged: set{},
		}}
		p.open[dir] = x
		markUsed(dir)
		if err := Prune(s); err != nil {
			slog.Warn("could not remove an unused search index", "error", err)
		}
	}
	if x.users++; x.idle != nil {
		x.idle.Stop()
	}
	return x
}

func (p *pool) release(x *openIndex, keep time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if x.users--; x.users == 0 {
		dir := x.dir // The timer must not keep x alive.
		x.idle = time.AfterFunc(keep, func() {
			p.drop(dir)
			debug.FreeOSMemory()
		})
	}
}

func (p *pool) drop(dir string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if x := p.open[dir]; x != nil && x.users == 0 {
		delete(p.open, dir)
	}
}
