package urltext

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	// People do not escape passwords. A URL parser would end the host at a "#", "?" or "/" in one,
	// and the name and the password's start would then be looked up, and quoted in errors, as an address.
	signedIn  = regexp.MustCompile(`(?s)^(?:(\w+)://)?(?:(.*)@)?(.*)$`)
	anonymous = regexp.MustCompile(`(?s)^(?:(\w+)://)?()((?:localhost|[^@:/]+\.[^@:/]+)(?::\d+)?/.*)$`)
	digits    = regexp.MustCompile(`^[\d.]+$`)
)

// Parse reads the address of a server as people type it. scheme is used when it has none.
func Parse(text, scheme string) (address *url.URL, valid bool) {
	text = strings.TrimSpace(text)
	// An "@" after a plain host and a slash belongs to the path.
	parts := anonymous.FindStringSubmatch(text)
	if parts == nil {
		parts = signedIn.FindStringSubmatch(text)
	}
	address, err := url.Parse(cmp.Or(parts[1], scheme) + "://" + parts[3])
	if err != nil || !isHost(address.Hostname()) || !isPort(address) || strings.ContainsAny(parts[3], "?#") {
		return nil, false
	}
	if parts[2] != "" {
		name, password, _ := strings.Cut(parts[2], ":")
		address.User = url.User(Unescaped(name))
		if password != "" {
			address.User = url.UserPassword(Unescaped(name), Unescaped(password))
		}
	}
	return address, true
}

// isHost refuses a port typed alone, a dot typed for the colon, and Chinese punctuation.
func isHost(host string) bool {
	if digits.MatchString(host) {
		return net.ParseIP(host) != nil
	}
	return host != "" && !strings.ContainsAny(host, "：。")
}

func isPort(address *url.URL) bool {
	if address.Port() == "" {
		return !strings.HasSuffix(address.Host, ":")
	}
	port, err := strconv.ParseUint(address.Port(), 10, 16)
	return err == nil && port > 0
}
