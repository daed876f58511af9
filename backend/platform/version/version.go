// Package version orders release versions as their authors mean them.
package version

import (
	"regexp"

	"golang.org/x/mod/semver"
)

var (
	// A version becomes part of file names and addresses, so its alphabet is small.
	shape    = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?$`)
	numbered = regexp.MustCompile(`([A-Za-z])0*(\d)`)
)

// Valid reports whether v looks like "1.2.3" or "1.2.3-rc4".
func Valid(v string) bool { return shape.MatchString(v) && semver.IsValid(dotted(v)) }

// Compare is negative when a is older than b. What is not a version is older than any that is.
func Compare(a, b string) int { return semver.Compare(dotted(a), dotted(b)) }

// dotted turns rc10 into rc.10, which semver would otherwise put before rc9.
func dotted(v string) string { return "v" + numbered.ReplaceAllString(v, "$1.$2") }
