package database

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"aocitray/backend/fault"
	"aocitray/backend/platform/plainjson"
	"aocitray/backend/secrets"
	"aocitray/backend/store"
)

// Credential Manager holds 2,560 bytes an item, the address included.
const maxPassword = 1024

func (s *Service) item(slug, id string) store.Change { return secrets.Item(s.store, slug, id) }

func keyringFault(err error) error {
	switch {
	case errors.Is(err, secrets.ErrTooLong):
		return fault.New("db_password_invalid", "limit", maxPassword)
	case errors.Is(err, secrets.ErrNoKeyring):
		return fault.Wrap(err, "db_no_keyring")
	}
	return err
}

// KeyringProblem says why passwords cannot be kept on this computer, or returns nil.
func KeyringProblem(ctx context.Context) error {
	_, err := secrets.Recall(ctx, store.Change{Target: "-"})
	return keyringFault(err)
}

func (s *Service) keepConnection(ctx context.Context, slug string, c connection) error {
	// Escaped for HTML, a password could outgrow the keyring's item.
	secret, err := plainjson.Line(c)
	if err != nil {
		return err
	}
	return keyringFault(secrets.Keep(ctx, s.store, s.item(slug, c.ID), secret))
}

// connectionOf returns the connection that was entered for a link.
func (s *Service) connectionOf(ctx context.Context, slug string, l link) (connection, error) {
	c := connection{Description: l.Description}
	if l.Variable != "" {
		return c, nil
	}
	secret, err := secrets.Recall(ctx, s.item(slug, l.ID))
	if err != nil {
		return c, keyringFault(err)
	}
	var kept connection
	if json.Unmarshal([]byte(secret), &kept) != nil || kept.Engine != l.Engine || kept.Database != l.Database {
		return c, fault.New("db_secret_missing", "source", l.ID)
	}
	return kept, nil
}

func (s *Service) forget(ctx context.Context, matches func(store.Change) bool) error {
	return keyringFault(secrets.Forget(ctx, s.store, matches))
}

func (s *Service) forgetSource(ctx context.Context, slug, id string) error {
	return s.forget(ctx, func(item store.Change) bool { return item.Project == slug && item.ID == id })
}

// ForgetSecrets deletes the passwords and connections of a project, or of all projects for "".
// The connections go even if the keyring is locked, so that a later project with the same slug
// inherits none.
func (s *Service) ForgetSecrets(slug string) error {
	unlinked := s.doc.Update(func(doc *document) {
		delete(doc.Projects, slug)
		if slug == "" {
			clear(doc.Projects)
		}
	})
	reviewsRemoved := os.RemoveAll(s.store.Path(store.ReviewsFolder, slug))
	forgotten := s.forget(context.Background(), func(item store.Change) bool { return slug == "" || item.Project == slug })
	return errors.Join(unlinked, reviewsRemoved, forgotten)
}
