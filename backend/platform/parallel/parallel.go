// Package parallel spreads many small pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// MaxWorkers is the most pieces that are worked on at once.
const MaxWorkers = 8

// For calls work for each i below count, and waits for all. The worker's number is below
// MaxWorkers, so that each can gather its results without a lock.
func For(count int, work func(worker, i int)) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for worker := range min(count, runtime.GOMAXPROCS(0), MaxWorkers) {
		group.Go(func() {
			for {
				i := int(taken.Add(1)) - 1
				if i >= count {
					return
				}
				work(worker, i)
			}
		})
	}
	group.Wait()
}
