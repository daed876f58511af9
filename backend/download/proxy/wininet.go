package proxy

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// manual is a proxy as Windows' Internet settings write it.
type manual struct {
	// servers is "host:port", or a list such as "http=a:1;https=b:2;socks=c:3".
	servers string
	// bypass lists host patterns, "<local>" for plain names, and "<-loopback>".
	bypass string
}

func (m manual) choose(target *url.URL) (*url.URL, error) {
	if m.bypasses(target) {
		return nil, nil
	}
	byScheme := map[string]string{}
	// Backwards, so that the first server for a scheme wins.
	for _, item := range slices.Backward(items(m.servers)) {
		scheme, server, named := strings.Cut(item, "=")
		if !named {
			scheme, server = "", item
		}
		scheme = strings.ToLower(scheme)
		if scheme == "socks" && !strings.Contains(server, "://") {
			server = "socks5://" + server
		}
		byScheme[scheme] = server
	}
	for _, scheme := range []string{target.Scheme, "", "socks"} {
		if server := byScheme[scheme]; server != "" {
			return Parse(server)
		}
	}
	return nil, nil
}

func (m manual) bypasses(target *url.URL) bool {
	host, patterns := strings.ToLower(target.Hostname()), items(strings.ToLower(m.bypass))
	if IsLoopback(target) {
		return !slices.Contains(patterns, "<-loopback>")
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.TrimPrefix(pattern, target.Scheme+"://"), host)
		return matches || pattern == "<local>" && !strings.ContainsAny(host, ".:")
	})
}

func items(list string) []string {
	return strings.Fields(strings.ReplaceAll(list, ";", " "))
}
