package database

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

const (
	keyringService = "AOCI Tray"
	// Credential Manager holds 2,560 bytes an item, the address included.
	maxPassword = 1024
	// A locked keyring asks for its own password, and at night nobody answers.
	keyringPatience = time.Minute
)

// item names a source's keyring item. Two data folders on one account do not share items.
func (s *Service) item(slug, id string) store.Change {
	return store.Change{
		Kind: store.ChangeSecret, Project: slug, ID: id,
		Target: fmt.Sprintf("%s/%s/%.4x", slug, id, sha256.Sum256([]byte(s.store.Dir))),
	}
}

// ask runs a keyring call, which cannot itself be cancelled.
func ask(ctx context.Context, call func() (string, error)) (string, error) {
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(keyringPatience):
		return "", fault.New("db_no_keyring")
	case err := <-done:
		switch {
		case err == nil || errors.Is(err, keyring.ErrNotFound):
			return value, nil
		case errors.Is(err, keyring.ErrSetDataTooBig):
			return "", fault.New("db_password_invalid", "limit", maxPassword)
		}
		return "", fault.Wrap(err, "db_no_keyring")
	}
}

// KeyringProblem says why passwords cannot be kept on this computer, or returns nil.
func KeyringProblem(ctx context.Context) error {
	_, err := ask(ctx, func() (string, error) { return keyring.Get(keyringService, "-") })
	return err
}

func (s *Service) keep(ctx context.Context, slug string, c connection) error {
	var secret strings.Builder
	encoder := json.NewEncoder(&secret)
	encoder.SetEscapeHTML(false)
	item := s.item(slug, c.ID)
	if err := errors.Join(encoder.Encode(c), s.store.Record(item)); err != nil {
		return err
	}
	_, err := ask(ctx, func() (string, error) { return "", keyring.Set(keyringService, item.Target, secret.String()) })
	return err
}

// recall returns the connection that was entered for a link.
func (s *Service) recall(ctx context.Context, slug string, l link) (connection, error) {
	c := connection{Settings: l.Settings}
	if l.Variable != "" {
		return c, nil
	}
	secret, err := ask(ctx, func() (string, error) { return keyring.Get(keyringService, s.item(slug, l.ID).Target) })
	if err != nil {
		return c, err
	}
	var kept connection
	if json.Unmarshal([]byte(secret), &kept) != nil || kept.Engine != l.Engine || kept.Database != l.Database {
		return c, fault.New("db_secret_missing", "source", l.ID)
	}
	return kept, nil
}

// forget deletes the recorded items that match. One that cannot be deleted stays on record.
func (s *Service) forget(ctx context.Context, matches func(store.Change) bool) error {
	changes, err := s.store.Changes.Read()
	for _, item := range changes.OfKind(store.ChangeSecret) {
		if err != nil || !matches(item) {
			continue
		}
		if _, err = ask(ctx, func() (string, error) { return "", keyring.Delete(keyringService, item.Target) }); err == nil {
			err = s.store.Forget(item)
		}
	}
	return err
}

func (s *Service) forgetSource(ctx context.Context, slug, id string) error {
	return s.forget(ctx, func(item store.Change) bool { return item.Project == slug && item.ID == id })
}

// ForgetSecrets deletes the passwords and connections of a project, or of all projects for "".
// The connections go even if the keyring is locked, so that a later project with the same slug
// inherits none.
func (s *Service) ForgetSecrets(slug string) error {
	unlinked := s.doc.Update(func(doc *document) error {
		if delete(doc.Projects, slug); slug == "" {
			clear(doc.Projects)
		}
		return nil
	})
	return errors.Join(unlinked, os.RemoveAll(s.store.Path(reviewsDir, slug)),
		s.forget(context.Background(), func(item store.Change) bool { return slug == "" || item.Project == slug }))
}
