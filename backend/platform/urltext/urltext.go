// Package urltext reads the parts of URLs as people type them.
package urltext

import "net/url"

// Unescaped takes text with a stray "%" as it stands.
func Unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
