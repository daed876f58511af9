package lists

import "strings"

// WordSet makes a set of the words in a text, for a fixed vocabulary such as the endings of files.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
