package author

import (
	"math/rand/v2"
	"time"
)

const (
	// A request is sent again this often before the provider counts as down: for half a minute in all.
	mostRetries  = 5
	longestPause = 2 * time.Minute
)

// firstPause doubles with each retry.
var firstPause = time.Second

// pace decides how many requests are in flight. It starts at one, opens fully at the first entry,
// halves at a rate limit, and then grows slowly.
type pace struct {
	most, now int
	opened    bool
	// cuts counts how often it has been halved.
	cuts int
	// successes counts the answers since the pace last changed.
	successes int
}

func newPace(most int) pace { return pace{most: max(most, 1), now: 1} }

func (p *pace) succeeded() {
	if !p.opened {
		p.opened, p.now = true, p.most
		return
	}
	p.successes++
	if p.successes >= 2*p.now {
		p.now, p.successes = min(p.now+1, p.most), 0
	}
}

// slowDown follows a rate limit. A request that was sent before the latest cut does not cut again.
func (p *pace) slowDown(cutsBeforeRequest int) {
	if cutsBeforeRequest == p.cuts {
		p.now, p.successes = max(p.now/2, 1), 0
		p.cuts++
	}
}

// pause is the wait before a retry. It is a little random, so that requests do not return together.
func pause(retries int, askedFor time.Duration) time.Duration {
	wait := firstPause << retries
	wait += rand.N(wait/4 + 1)
	return min(max(wait, askedFor), longestPause)
}
