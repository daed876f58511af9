// Package secrets keeps passwords in the system's keyring, and never in a file.
package secrets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"aocitray/backend/store"
)

const (
	service = "AOCI Tray"
	// A locked keyring asks for its own password, and at night nobody answers.
	patience = time.Minute
)

// The ways in which the keyring fails. Callers say what that means for their password.
var (
	ErrNoKeyring = errors.New("no keyring answers")
	ErrTooLong   = keyring.ErrSetDataTooBig
)

// Item names a secret of a project, or of the app for "". Two data folders do not share items.
func Item(s *store.Store, slug, id string) store.Change {
	return store.Change{
		Kind: store.ChangeSecret, Project: slug, ID: id,
		Target: fmt.Sprintf("%s/%s/%.4x", slug, id, sha256.Sum256([]byte(s.Dir))),
	}
}

// Keep records an item and stores its secret.
func Keep(ctx context.Context, s *store.Store, item store.Change, secret string) error {
	if _, err := Recall(ctx, item); err != nil {
		return err // With no keyring, a record could never be cleared again.
	}
	if err := s.Record(item); err != nil {
		return err
	}
	_, err := ask(ctx, func() (string, error) { return "", keyring.Set(service, item.Target, secret) })
	if err != nil {
		forgetIfEmpty(ctx, s, item)
	}
	return err
}

// forgetIfEmpty drops the record of an item that the keyring does not hold, so that no screen calls it saved.
func forgetIfEmpty(ctx context.Context, s *store.Store, item store.Change) {
	held, err := Recall(ctx, item)
	if err == nil && held == "" {
		_ = s.Forget(item)
	}
}

// Recall returns an item's secret, or "" if it has none.
func Recall(ctx context.Context, item store.Change) (string, error) {
	return ask(ctx, func() (string, error) { return keyring.Get(service, item.Target) })
}

// Forget deletes the recorded items that match. One that cannot be deleted stays on record.
func Forget(ctx context.Context, s *store.Store, matches func(store.Change) bool) error {
	changes, err := s.Changes.Read()
	if err != nil {
		return err
	}
	for _, item := range changes.OfKind(store.ChangeSecret) {
		if !matches(item) {
			continue
		}
		deleteItem := func() (string, error) { return "", keyring.Delete(service, item.Target) }
		if _, err := ask(ctx, deleteItem); err != nil {
			return err
		}
		if err := s.Forget(item); err != nil {
			return err
		}
	}
	return nil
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
	case <-time.After(patience):
		return "", ErrNoKeyring
	case err := <-done:
		switch {
		case err == nil || errors.Is(err, keyring.ErrNotFound):
			return value, nil
		case errors.Is(err, ErrTooLong):
			return "", err
		}
		return "", fmt.Errorf("%w: %w", ErrNoKeyring, err)
	}
}
