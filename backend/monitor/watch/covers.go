package watch

import (
	"slices"
	"sync"
)

// covers is the repositories that share one queue of events. When it overflows, they alone are listed again.
type covers struct {
	mu sync.Mutex
	// roots can hold a root twice, while a new cover takes over from an old one.
	roots []string
}

func (c *covers) add(root string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.roots = append(c.roots, root)
}

// remove undoes one add, and reports whether that was the last.
func (c *covers) remove(root string) (empty bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.Index(c.roots, root)
	c.roots = slices.Delete(c.roots, at, at+1)
	return len(c.roots) == 0
}

// reportLoss tells each repository that its events were lost.
func (c *covers) reportLoss(emit func(event)) {
	c.mu.Lock()
	roots := slices.Clone(c.roots)
	c.mu.Unlock()
	for _, root := range roots {
		emit(event{path: root})
	}
}
