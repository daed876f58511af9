package notes

import (
	"cmp"
	"context"
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/store"
)

// Publish stores a note, unless the project has it already, and returns it as it stands.
func (b Book) Publish(ctx context.Context, content Content, role Role) (Note, error) {
	return b.publish(ctx, content, record{By: b.author(ctx, role)})
}

// publish takes the author, and whether it is a draft, from r.
func (b Book) publish(ctx context.Context, content Content, r record) (note Note, err error) {
	if err := fewEnough("files", content.Files); err != nil {
		return Note{}, err
	}
	root := b.project.Root
	content.Files = index.At(root).InGitsCase(ctx, inRepository(root, content.Files))
	content, err = content.cleaned()
	if err != nil {
		return Note{}, err
	}
	r.ID = content.id()
	r.Note = &content
	err = b.use(func(c *collection) error {
		if c.wants(r) {
			if err := b.store(ctx, c, r); err != nil {
				return err
			}
		}
		note, err = c.note(ctx, r.ID)
		return err
	})
	return note, err
}

// wants reports whether a publication would change anything.
func (c *collection) wants(r record) bool {
	known := c.claims.find(r.ID)
	switch {
	case known == nil:
		return true
	case r.Draft || known.isRefuted():
		return false
	}
	// A project can be back in a state that it was in before.
	return known.isDraft() || r.Note.Kind == State && known != c.claims.statePage
}

// store binds a new publication to its files, and puts it on the shelf that the project has chosen.
func (b Book) store(ctx context.Context, c *collection, r record) (err error) {
	for _, id := range r.Note.Basis {
		if c.claims.find(id) == nil {
			return unknown(id)
		}
	}
	r.Bound, err = c.files.bind(ctx, r.Note.Files)
	if err != nil {
		return err
	}
	to := c.private
	if b.project.Notes == store.NotesTeam && !r.Draft {
		to = c.team
	}
	// The note stays stored once. A private choice never deletes what the team has.
	var replaced []*record
	if known := c.claims.find(r.ID); known != nil {
		stays := func(old *record) bool { return old.shelf == c.team && to != c.team }
		replaced = slices.DeleteFunc(slices.Clone(known.publications), stays)
	}
	if err := c.add(to, r); err != nil {
		return err
	}
	return remove(replaced...)
}

// add dates a new record and stores it.
func (c *collection) add(to *shelf, r record) error {
	if err := c.needRoomFor(1); err != nil {
		return err
	}
	now := time.Now()
	r.Format = format
	r.At = now.UTC().Truncate(time.Second)
	r.Order = max(now.UnixMilli(), c.claims.lastOrder+1)
	return to.put(r)
}

func (c *collection) needRoomFor(records int) error {
	if len(c.private.records)+len(c.team.records)+records > maxRecords {
		return fault.New("notes_full", "limit", maxRecords)
	}
	return nil
}

func unknown(id string) error {
	return fault.New("note_unknown", "id", shorten(id, maxTag))
}

// note describes one note as it stands after any change.
func (c *collection) note(ctx context.Context, id string) (Note, error) {
	c.settle()
	found := c.claims.find(id)
	if found == nil {
		return Note{}, unknown(id)
	}
	if err := c.files.look(ctx, []*claim{found}); err != nil {
		return Note{}, err
	}
	return c.describe(found), nil
}

// Consequence is what a verification led to.
type Consequence struct {
	Status Trust `json:"status"`
	// Invalidated has the ids of the notes that now need verification, and did not before.
	Invalidated []string `json:"invalidated"`
}

// Verify confirms a note for its files as they are now, or refutes it.
func (b Book) Verify(ctx context.Context, id string, holds bool, evidence string, role Role) (Consequence, error) {
	if err := within("evidence", maxEvidence, evidence); err != nil {
		return Consequence{}, err
	}
	evidence = shorten(withoutSecrets(evidence), maxEvidence)
	if err := cmp.Or(needed("evidence", evidence), refuseKeys(evidence)); err != nil {
		return Consequence{}, err
	}
	r := record{ID: id, Verdict: &verdict{Holds: holds, Evidence: evidence}, By: b.author(ctx, role)}
	outcome := Consequence{Invalidated: []string{}}
	err := b.use(func(c *collection) (err error) {
		judged := c.claims.find(id)
		if judged == nil {
			return unknown(id)
		}
		if err := c.files.look(ctx, []*claim{judged}); err != nil {
			return err
		}
		if holds {
			r.Bound, err = c.files.rebind(judged.lastBound())
			if err != nil {
				return err
			}
		}
		undoubted := slices.DeleteFunc(slices.Clone(c.claims.published), (*claim).isInDoubt)
		if err := c.add(b.shelfForVerdict(c, judged), r); err != nil {
			return err
		}
		c.settle()
		outcome.Status = judged.status(c.files)
		for _, other := range undoubted {
			if other.isInDoubt() {
				outcome.Invalidated = append(outcome.Invalidated, other.id)
			}
		}
		return nil
	})
	return outcome, err
}

// shelfForVerdict keeps evidence about a private note private.
func (b Book) shelfForVerdict(c *collection, judged *claim) *shelf {
	if b.project.Notes == store.NotesTeam && judged.isOn(c.team) {
		return c.team
	}
	return c.private
}

// Delete removes a note and its verifications.
func (b Book) Delete(id string) error {
	return b.use(func(c *collection) error {
		deleted := c.claims.find(id)
		if deleted == nil {
			return unknown(id)
		}
		// Deleting a wrong note must not clear those that rest on it, so a bare refutation stays.
		if deleted.dependants > 0 && (deleted.isRefuted() || deleted.isInDoubt()) {
			if err := c.leaveRefutation(deleted); err != nil {
				return err
			}
		}
		return remove(deleted.records()...)
	})
}

func (c *collection) leaveRefutation(deleted *claim) error {
	bare := record{Format: format, ID: deleted.id, Verdict: &verdict{}, By: Author{Role: Person}, Order: deleted.doubt}
	bare.At = time.Now().UTC().Truncate(time.Second)
	if deleted.isRefuted() {
		bare.Order = max(bare.Order, deleted.lastVerdict().Order)
	}
	// A private note may have been the basis of the team's, but its refutation was never theirs.
	if deleted.isOn(c.team) {
		return c.team.put(bare)
	}
	return c.private.put(bare)
}

// Share moves a private note and its verifications into the repository.
func (b Book) Share(id string) error {
	if b.project.Notes != store.NotesTeam {
		return fault.New("notes_not_team")
	}
	return b.use(func(c *collection) error {
		shared := c.claims.find(id)
		if shared == nil {
			return unknown(id)
		}
		if shared.isDraft() {
			return fault.New("note_is_draft")
		}
		private := slices.DeleteFunc(shared.records(), func(r *record) bool { return r.shelf == c.team })
		for _, r := range private {
			if err := c.team.put(*r); err != nil {
				return err
			}
		}
		return remove(private...)
	})
}
