// Package lists has what the standard library's slices package lacks.
package lists

import "slices"

// Without returns a new list of the items that are not among the unwanted, in their order.
// It stays quick when both lists name every file of a project.
func Without[T comparable](items, unwanted []T) []T {
	isUnwanted := make(map[T]bool, len(unwanted))
	for _, item := range unwanted {
		isUnwanted[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return isUnwanted[item] })
}
