package secrets

import (
	"context"
	"net/url"
	"strings"

	"aocitray/backend/download/proxy"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func proxyItem(s *store.Store) store.Change { return Item(s, "", "proxy") }

// KeepProxy takes the password out of a proxy as it was typed, and returns what may be stored.
// A proxy with no name in it forgets the password of the one before.
func KeepProxy(ctx context.Context, s *store.Store, typed string) (string, error) {
	address := &url.URL{}
	if strings.TrimSpace(typed) != "" {
		var err error
		if address, err = proxy.Parse(typed); err != nil {
			return "", err
		}
	}
	if address.User == nil {
		return typed, Forget(ctx, s, proxyItem(s).Is)
	}
	password, _ := address.User.Password()
	if password == "" {
		return typed, nil
	}
	whole := address.String()
	if err := Keep(ctx, s, proxyItem(s), whole); err != nil {
		return "", fault.Wrap(err, "proxy_no_keyring")
	}
	address.User = url.User(address.User.Username())
	return address.String(), nil
}

// Proxy is the proxy of the settings with its password, which goes only to the host it was typed for.
func Proxy(s *store.Store) string {
	settings, _ := s.Settings.Read()
	stored := settings.Network.Proxy
	if address, err := proxy.Parse(stored); err == nil && address.User != nil {
		whole, _ := Recall(context.Background(), proxyItem(s))
		if kept, err := proxy.Parse(whole); err == nil && kept.Host == address.Host && kept.User.Username() == address.User.Username() {
			return whole
		}
	}
	return stored
}
