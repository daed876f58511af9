package secrets

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"aocitray/backend/download/proxy"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// AddressSetting names a setting that holds a web address, which may come with a password.
// The settings get the address with its user name. The keyring gets all of it.
type AddressSetting string

// The addresses in the settings.
const (
	ProxySetting  AddressSetting = "proxy"
	MirrorSetting AddressSetting = "mirror"
)

func (a AddressSetting) item(s *store.Store) store.Change { return Item(s, "", string(a)) }

// HasPassword reports whether a password is written in an address.
func HasPassword(address *url.URL) bool {
	password, _ := address.User.Password()
	return password != ""
}

// WithoutPassword is an address as it may be stored and shown.
func WithoutPassword(address *url.URL) string {
	shown := *address
	if shown.User != nil {
		shown.User = url.User(shown.User.Username())
	}
	return shown.String()
}

// Keep puts an address with a password into the keyring. undo brings back what was there before.
func (a AddressSetting) Keep(ctx context.Context, s *store.Store, address *url.URL) (undo func() error, err error) {
	earlier, err := Recall(ctx, a.item(s))
	if err == nil {
		err = Keep(ctx, s, a.item(s), address.String())
	}
	if err != nil {
		return nil, fault.Wrap(err, string(a)+"_no_keyring")
	}
	ctx = context.WithoutCancel(ctx)
	return func() error {
		if earlier == "" {
			return Forget(ctx, s, a.item(s).Is)
		}
		return Keep(ctx, s, a.item(s), earlier)
	}, nil
}

// ForgetUnlessFor deletes the password if it is for another account than address has.
func (a AddressSetting) ForgetUnlessFor(ctx context.Context, s *store.Store, address *url.URL) error {
	if !a.Kept(s) || a.keptFor(ctx, s, address) != nil {
		return nil
	}
	return Forget(ctx, s, a.item(s).Is)
}

// Kept reports whether a password is on record. It does not ask the keyring.
func (a AddressSetting) Kept(s *store.Store) bool {
	changes, _ := s.Changes.Read()
	return slices.ContainsFunc(changes.Items, a.item(s).Is)
}

// keptFor returns the name and password for an address, or nil. A password goes only to the
// scheme, host and user that it was typed for.
func (a AddressSetting) keptFor(ctx context.Context, s *store.Store, address *url.URL) *url.Userinfo {
	whole, _ := Recall(ctx, a.item(s))
	kept, err := url.Parse(whole)
	if err != nil || kept.Scheme != address.Scheme || kept.Host != address.Host || kept.User.Username() != address.User.Username() {
		return nil
	}
	return kept.User
}

// Complete gives a stored address its password.
func (a AddressSetting) Complete(s *store.Store, stored *url.URL) string {
	complete := *stored
	if stored.User != nil && !HasPassword(stored) {
		complete.User = cmp.Or(a.keptFor(context.Background(), s, stored), stored.User)
	}
	return complete.String()
}

// Proxy is the proxy of the settings, with its password.
func Proxy(s *store.Store) string {
	settings, _ := s.Settings.Read()
	address, err := proxy.Parse(settings.Network.Proxy)
	if err != nil {
		return settings.Network.Proxy // It is empty, or the download says what is wrong with it.
	}
	return ProxySetting.Complete(s, address)
}
