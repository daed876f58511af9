//go:build !windows

package git

func usualPlaces() []string {
	return []string{"/usr/bin/git", "/usr/local/bin/git"}
}
