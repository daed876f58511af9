package dsh

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// DSH allows 32 characters in a server name, and "aoci-" takes five.
const maxSlug = 27

var (
	accents   = regexp.MustCompile(`\pM+`)
	separator = regexp.MustCompile(`[^a-z0-9]+`)
)

// Slug makes a project's short name from its folder's. It is not among taken, and the row id and
// server name made from it are free in every DSH home.
func (m *Manager) Slug(name string, taken []string) string {
	stem := accents.ReplaceAllString(strings.ToLower(norm.NFKD.String(name)), "")
	stem = strings.Trim(separator.ReplaceAllString(stem, "-"), "-")
	if stem == "" {
		stem = "project"
	}
	used := m.foreignNames()
	for n, suffix := 1, ""; ; n, suffix = n+1, fmt.Sprint("-", n+1) {
		slug := strings.TrimRight(stem[:min(len(stem), maxSlug-len(suffix))], "-") + suffix
		if slug != "tray" && !slices.Contains(taken, slug) && !used[directRowID(slug)] && !used["aoci-"+slug] {
			return slug
		}
	}
}

// foreignNames gives the ids and server names that others use.
func (m *Manager) foreignNames() map[string]bool {
	v, _ := m.look()
	used := map[string]bool{}
	for _, s := range v.stacksOf(v.homes...) {
		for _, r := range s.rows {
			for _, name := range r.names() {
				used[name] = used[name] || !r.ours
			}
		}
	}
	return used
}
