// Package link turns the window's pages into links for notifications, and back.
package link

import (
	"regexp"
	"strings"

	"aocitray/backend/desktop/notify"
)

// The pages that can be opened from outside. Opening one never acts.
const (
	Overview = "/"
	Guide    = "/guide"
	Add      = "/add"
	Settings = "/settings"
)

const prefix = notify.Scheme + "://open"

var knownPage = regexp.MustCompile(`^/(guide|add|settings|project/[A-Za-z0-9_-]{1,27}(/update)?)$`)

// Project is a project's page.
func Project(slug string) string { return "/project/" + slug }

// Update is the page on which the person confirms a job.
func Update(slug string) string { return Project(slug) + "/update" }

// To makes a link to a page.
func To(page string) string { return prefix + page }

// Page reads a link or a page. Any program can send us one, so all that is unknown is the overview.
func Page(text string) string {
	page := strings.TrimSuffix(strings.TrimPrefix(text, prefix), "/")
	if knownPage.MatchString(page) {
		return page
	}
	return Overview
}
