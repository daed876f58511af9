package dsh

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"aocitray/backend/dsh/rows"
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
	slug := strings.TrimRight(stem[:min(len(stem), maxSlug)], "-")
	for n := 2; slug == "tray" || slices.Contains(taken, slug) || used[rows.DirectID(slug)] || used["aoci-"+slug]; n++ {
		suffix := fmt.Sprint("-", n)
		slug = strings.TrimRight(stem[:min(len(stem), maxSlug-len(suffix))], "-") + suffix
	}
	return slug
}

// foreignNames gives the ids and server names that others use.
func (m *Manager) foreignNames() map[string]bool {
	v, used := m.look(), map[string]bool{}
	for _, s := range v.Stacks(v.Homes) {
		for _, r := range s.Rows {
			if !v.Ours(r) {
				used[r.ID], used[r.Config("serverName")] = true, true
			}
		}
	}
	return used
}
