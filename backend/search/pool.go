package search

import (
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"aocitray/backend/store"
)

// pool holds the views that were used lately, by their index's folder. An idle process holds none.
type pool struct {
	mutex sync.Mutex
	open  map[string]*pooledView
}

var inMemory pool

type pooledView struct {
	*view
	// turn is held during a query. Unlike with a mutex, the wait for it can be cancelled.
	turn  chan struct{}
	users int
	// idle drops the view once nobody has used it for a while.
	idle *time.Timer
}

func (p *pool) acquire(s *store.Store, root string) *pooledView {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.open == nil {
		p.open = map[string]*pooledView{}
	}
	key := keyOf(root)
	dir := indexDir(s, key)
	v := p.open[dir]
	if v == nil {
		v = &pooledView{view: newView(root, dir, lockPath(s, key)), turn: make(chan struct{}, 1)}
		p.open[dir] = v
		markUsed(dir)
		if err := Prune(s); err != nil {
			slog.Warn("could not remove an unused search index", "error", err)
		}
	}
	v.users++
	if v.idle != nil {
		v.idle.Stop()
	}
	return v
}

func (p *pool) release(v *pooledView, keep time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	v.users--
	if v.users > 0 {
		return
	}
	dir := v.dir // The timer must not keep the view alive.
	v.idle = time.AfterFunc(keep, func() {
		p.dropIfUnused(dir)
		debug.FreeOSMemory()
	})
}

func (p *pool) dropIfUnused(dir string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if v := p.open[dir]; v != nil && v.users == 0 {
		delete(p.open, dir)
	}
}
