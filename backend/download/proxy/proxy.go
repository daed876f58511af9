// Package proxy chooses the proxy for a request: the one in our settings, else the one in the
// environment, else the system's. It looks afresh each time, because people switch theirs on and off.
package proxy

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"aocitray/backend/fault"
	"aocitray/backend/platform/urltext"
)

// For returns a function for http.Transport.Proxy. setting is what the person typed, or "".
func For(setting string) func(*http.Request) (*url.URL, error) {
	return func(request *http.Request) (*url.URL, error) {
		if strings.TrimSpace(setting) != "" {
			address, err := Parse(setting)
			// Plain HTTP is believed on loopback only because it never leaves this computer.
			if err == nil && IsLoopback(request.URL) && !IsLoopback(address) {
				return nil, nil
			}
			return address, err
		}
		env := httpproxy.FromEnvironment()
		all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
		env.HTTPSProxy = cmp.Or(env.HTTPSProxy, all)
		env.HTTPProxy = cmp.Or(env.HTTPProxy, all)
		if request.URL.Scheme == "https" && env.HTTPSProxy != "" || request.URL.Scheme == "http" && env.HTTPProxy != "" {
			return env.ProxyFunc()(request.URL)
		}
		return system(request.URL)
	}
}

// Parse reads a proxy as people write it: "127.0.0.1:7890", or with http, https or socks5 before it.
// Its error leaves the text out, which may hold a password.
func Parse(text string) (*url.URL, error) {
	address, valid := urltext.Parse(text, "http")
	if !valid || strings.Trim(address.Path, "/") != "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
		return nil, fault.New("proxy_invalid")
	}
	return address, nil
}

// IsLoopback reports whether an address names this computer.
func IsLoopback(address *url.URL) bool {
	return strings.EqualFold(address.Hostname(), "localhost") || net.ParseIP(address.Hostname()).IsLoopback()
}
