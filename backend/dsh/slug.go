package dsh

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"aocitray/backend/dsh/rows"
	"aocitray/backend/platform/lazy"
)

// DSH allows 32 characters in a server name, and "aoci-" takes five.
const maxSlug = 27

var (
	accents   = lazy.Regexp(`\pM+`)
	separator = lazy.Regexp(`[^a-z0-9]+`)
)

// Slug makes a project's short name from its folder's. It is not among taken, and the row id and
// server name made from it are free in every DSH home.
func (m *Manager) Slug(name string, taken []string) string {
	stem := accents().ReplaceAllString(strings.ToLower(norm.NFKD.String(name)), "")
	stem = strings.Trim(separator().ReplaceAllString(stem, "-"), "-")
	if stem == "" {
		stem = "project"
	}
	used := m.foreignNames()
	isTaken := func(slug string) bool {
		// A project called "tray" would get the names of the shared row.
		return slug == "tray" || slices.Contains(taken, slug) || used[rows.DirectID(slug)] || used["aoci-"+slug]
	}
	withSuffix := func(suffix string) string {
		return strings.TrimRight(stem[:min(len(stem), maxSlug-len(suffix))], "-") + suffix
	}
	slug := withSuffix("")
	for n := 2; isTaken(slug); n++ {
		slug = withSuffix(fmt.Sprint("-", n))
	}
	return slug
}

// foreignNames gives the ids and server names that others use.
func (m *Manager) foreignNames() map[string]bool {
	pic := m.look()
	used := map[string]bool{}
	for _, s := range pic.Stacks(pic.Homes) {
		for _, r := range s.Rows {
			if !pic.Ours(r) {
				used[r.ID], used[r.Config("serverName")] = true, true
			}
		}
	}
	return used
}
