//go:build !windows

package proxy

import "net/url"

// system has nothing to add: Linux desktops put their proxy in the environment.
func system(target *url.URL) (*url.URL, error) { return manual{}.choose(target) }
