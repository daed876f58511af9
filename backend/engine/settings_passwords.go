package engine

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"aocitray/backend/download/proxy"
	"aocitray/backend/release"
	"aocitray/backend/secrets"
	"aocitray/backend/store"
)

// addressSetting is a setting that may be typed with a password in it.
type addressSetting struct {
	secrets.AddressSetting
	parse func(text string) (*url.URL, error)
	in    func(*store.NetworkSettings) *string
}

var addressSettings = []addressSetting{
	{secrets.ProxySetting, proxy.Parse, func(n *store.NetworkSettings) *string { return &n.Proxy }},
	{secrets.MirrorSetting, release.ParseMirror, func(n *store.NetworkSettings) *string { return &n.Mirror }},
}

// of returns the setting's address, which is blank when it is not set or cannot be read.
func (a addressSetting) of(network store.NetworkSettings) *url.URL {
	address, err := a.parse(*a.in(&network))
	if err != nil {
		return &url.URL{}
	}
	return address
}

// validateAddresses writes out the addresses that were typed, so that the screen shows what is used.
func validateAddresses(current store.NetworkSettings, wanted *store.NetworkSettings) error {
	for _, setting := range addressSettings {
		text := setting.in(wanted)
		if *text == *setting.in(&current) {
			continue
		}
		*text = strings.TrimSpace(*text)
		if *text == "" {
			continue
		}
		address, err := setting.parse(*text)
		if err != nil {
			return err
		}
		*text = address.String()
	}
	return nil
}

// keepPasswords moves the passwords that were typed from wanted to the keyring.
func (e *Engine) keepPasswords(ctx context.Context, current store.NetworkSettings, wanted *store.NetworkSettings, done *undoList) error {
	for _, setting := range addressSettings {
		address := setting.of(*wanted)
		if !secrets.HasPassword(address) || *setting.in(wanted) == *setting.in(&current) {
			continue
		}
		undo, err := setting.Keep(ctx, e.Store, address)
		if err != nil {
			return err
		}
		done.add(undo)
		*setting.in(wanted) = secrets.WithoutPassword(address)
	}
	return nil
}

// forgetUnusedPasswords deletes the password of an address that was changed to another account.
func (e *Engine) forgetUnusedPasswords(ctx context.Context, before, now store.NetworkSettings) error {
	var failures error
	for _, setting := range addressSettings {
		if *setting.in(&before) != *setting.in(&now) {
			failures = errors.Join(failures, setting.ForgetUnlessFor(ctx, e.Store, setting.of(now)))
		}
	}
	return failures
}

// moveStoredPasswords takes out of the settings file a password that an earlier release, or a
// person's editor, left there. Without a keyring it stays, and goes on working.
func (e *Engine) moveStoredPasswords(ctx context.Context) error {
	changingSettings.Lock()
	defer changingSettings.Unlock()
	stored, err := e.Store.Settings.Read()
	if err != nil {
		return err
	}
	moved := stored.Network
	failure := e.keepPasswords(ctx, store.NetworkSettings{}, &moved, &undoList{})
	return errors.Join(failure, e.Store.Settings.Update(func(settings *store.Settings) {
		settings.Network.Proxy = moved.Proxy
		settings.Network.Mirror = moved.Mirror
	}))
}

// shownNetwork returns the settings with no password in them, and the addresses that name a user
// whose password we do not have.
func (e *Engine) shownNetwork(network store.NetworkSettings) (shown store.NetworkSettings, lackPassword []secrets.AddressSetting) {
	for _, setting := range addressSettings {
		address := setting.of(network)
		if secrets.HasPassword(address) {
			*setting.in(&network) = secrets.WithoutPassword(address)
		} else if address.User != nil && !setting.Kept(e.Store) {
			lackPassword = append(lackPassword, setting.AddressSetting)
		}
	}
	return network, lackPassword
}
