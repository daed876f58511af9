package lists

import "slices"

// SortedSet returns the texts of all the lists, sorted, and each once. The lists stay as they are.
func SortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
