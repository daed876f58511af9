package notes

import (
	"cmp"
	"slices"
)

// claim is all that the records say about one note. None of it depends on the project's files.
type claim struct {
	id string
	// Both lists have the oldest first. A note that was deleted, or is someone else's private one,
	// may have verdicts and no publication.
	publications, verdicts []*record
	// dependants counts the notes that rest directly on this one.
	dependants int
	// doubt is the Order of the latest refutation beneath the note, or 0.
	doubt int64
	// unsure is true while a verdict on the note, or on one beneath it, cannot be read.
	unsure bool
	// traced is true once doubt has been worked out.
	traced bool
}

// claims are the notes of both shelves.
type claims struct {
	byID map[string]*claim
	// published has the claims that have a note, the newest first.
	published []*claim
	// statePage is the newest state note that is neither a draft nor refuted.
	statePage *claim
	// unread has the ids of the notes with a verdict that cannot be read. It may be a refutation.
	unread    map[string]bool
	lastOrder int64
}

func newClaims() claims {
	return claims{byID: map[string]*claim{}}
}

// take adds records, and works out again what follows from all of them.
func (all *claims) take(records []*record) {
	for _, r := range records {
		all.add(r)
	}
	if slices.ContainsFunc(records, func(r *record) bool { return r.Note != nil }) {
		slices.SortFunc(all.published, func(a, b *claim) int { return inOrder(b.latest(), a.latest()) })
	}
	all.statePage = nil
	for _, c := range all.published {
		c.traced = false
		c.doubt = 0
		c.unsure = all.unread[c.id]
		c.dependants = 0
	}
	for _, c := range all.published {
		all.trace(c)
		if all.statePage == nil && c.content().Kind == State && !c.isDraft() && !c.isRefuted() {
			all.statePage = c
		}
	}
}

func (all *claims) add(r *record) {
	c := all.byID[r.ID]
	if c == nil {
		c = &claim{id: r.ID}
		all.byID[r.ID] = c
	}
	all.lastOrder = max(all.lastOrder, r.Order)
	if r.Verdict != nil {
		c.verdicts = insertInOrder(c.verdicts, r)
		return
	}
	if len(c.publications) == 0 {
		all.published = append(all.published, c)
	}
	c.publications = insertInOrder(c.publications, r)
}

func insertInOrder(records []*record, r *record) []*record {
	at, _ := slices.BinarySearchFunc(records, r, inOrder)
	return slices.Insert(records, at, r)
}

// trace finds the latest refutation among all that a note rests on.
func (all *claims) trace(c *claim) {
	if c.traced || len(c.publications) == 0 {
		return
	}
	c.traced = true
	for _, id := range c.content().Basis {
		basis := all.byID[id]
		if basis == nil {
			continue
		}
		all.trace(basis)
		basis.dependants++
		c.unsure = c.unsure || basis.unsure
		if basis.isRefuted() {
			c.doubt = max(c.doubt, basis.lastVerdict().Order)
		}
		// A note that was written after its basis had been verified again starts without that doubt.
		if !basis.clearedBefore(c.publications[0].Order) {
			c.doubt = max(c.doubt, basis.doubt)
		}
	}
}

// find returns the note with that id, or nil.
func (all *claims) find(id string) *claim {
	if c := all.byID[id]; c != nil && len(c.publications) > 0 {
		return c
	}
	return nil
}

func (c *claim) latest() *record   { return c.publications[len(c.publications)-1] }
func (c *claim) content() *Content { return c.latest().Note }

func (c *claim) records() []*record { return slices.Concat(c.publications, c.verdicts) }

func (c *claim) lastVerdict() *record {
	if len(c.verdicts) == 0 {
		return nil
	}
	return c.verdicts[len(c.verdicts)-1]
}

func (c *claim) isRefuted() bool {
	last := c.lastVerdict()
	return last != nil && !last.Verdict.Holds
}

// confirmations returns the verdicts that still count for the note: those since it was last
// refuted or put in doubt.
func (c *claim) confirmations() []*record {
	for i, r := range slices.Backward(c.verdicts) {
		if !r.Verdict.Holds || r.Order <= c.doubt {
			return c.verdicts[i+1:]
		}
	}
	return c.verdicts
}

// clearedBefore reports whether the note was confirmed, after any doubt, before that Order.
func (c *claim) clearedBefore(order int64) bool {
	confirmations := c.confirmations()
	return len(confirmations) > 0 && confirmations[0].Order < order
}

func (c *claim) isInDoubt() bool {
	return c.doubt > 0 && !c.isRefuted() && len(c.confirmations()) == 0
}

// isDraft is true until someone has published the note or given a verdict on it.
func (c *claim) isDraft() bool {
	return len(c.verdicts) == 0 && !slices.ContainsFunc(c.publications, func(r *record) bool { return !r.Draft })
}

func (c *claim) isOn(s *shelf) bool {
	return slices.ContainsFunc(c.publications, func(r *record) bool { return r.shelf == s })
}

// Trust says how far a note can be trusted.
type Trust string

// The statuses, the best first.
const (
	// Verified notes were confirmed for the bytes that their files have now.
	Verified Trust = "verified"
	// Proposed notes have not been.
	Proposed Trust = "proposed"
	// NeedsVerification marks a note that rests on a refuted one, or may do so.
	NeedsVerification Trust = "needs_verification"
	// Stale marks a note whose files have changed.
	Stale Trust = "stale"
	// Draft marks what the bridge kept and nobody has looked at.
	Draft   Trust = "draft"
	Refuted Trust = "refuted"
)

var statuses = []Trust{Verified, Proposed, NeedsVerification, Stale, Draft, Refuted}

func byStatus(a, b Trust) int {
	return cmp.Compare(slices.Index(statuses, a), slices.Index(statuses, b))
}

// status works out a note's status from its records and the files as they are now.
func (c *claim) status(files *workTree) Trust {
	switch {
	case c.isRefuted():
		return Refuted
	case c.isInDoubt(), c.unsure:
		return NeedsVerification
	case c.isDraft():
		return Draft
	case slices.ContainsFunc(c.confirmations(), files.areAsIn):
		return Verified
	case slices.ContainsFunc(c.publications, files.areAsIn):
		return Proposed
	}
	return Stale
}

// lastBound returns the note's files as they were last seen by someone who stood behind it.
func (c *claim) lastBound() []binding {
	last := c.latest()
	for _, r := range c.verdicts {
		if r.Verdict.Holds && r.Order > last.Order {
			last = r
		}
	}
	return last.Bound
}
