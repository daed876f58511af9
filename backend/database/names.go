package database

import (
	"cmp"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/lists"
)

// aoci reads any table, but can write an entry only under a plain name, and only for one of two
// names that differ in case alone. One such table would hold up all the others, since aoci takes
// tables in whole batches. So they go into the source's filters, and the review names them.

// excludeUnusable adds the tables that aoci cannot take to a source's filters. It returns their names.
func excludeUnusable(source *aoci.Declaration, tables []aoci.TableDrift) []string {
	tables = slices.DeleteFunc(slices.Clone(tables), func(table aoci.TableDrift) bool { return Difference(table.Status) == Dropped })
	// Of "users" and "Users", the one that was accepted before stays, or else the one in small letters.
	slices.SortFunc(tables, func(a, b aoci.TableDrift) int {
		aIsNew, bIsNew := a.Was == "", b.Was == ""
		switch {
		case aIsNew == bIsNew:
			return cmp.Compare(b.Ref, a.Ref)
		case aIsNew:
			return 1
		}
		return -1
	})
	var excluded []string
	kept := map[string]bool{}
	for _, table := range tables {
		_, namespace, name := table.Ref.Parts()
		folded := strings.ToLower(string(table.Ref))
		switch {
		case !aoci.IsPlainName(namespace):
			source.ExcludeNamespaces = withFilter(source.ExcludeNamespaces, namespace)
			excluded = append(excluded, namespace+".*")
		case !aoci.IsPlainName(name), kept[folded]:
			source.ExcludeTables = withFilter(source.ExcludeTables, name)
			excluded = append(excluded, name)
		default:
			kept[folded] = true
		}
	}
	return excluded
}

// unusableIn returns the names that are in a source's filters because aoci cannot take them.
func unusableIn(source aoci.Declaration) []string {
	var names []string
	for _, filter := range source.ExcludeTables {
		if name, unusable := unusableName(filter); unusable {
			names = append(names, name)
		}
	}
	for _, filter := range source.ExcludeNamespaces {
		if name, unusable := unusableName(filter); unusable {
			names = append(names, name+".*")
		}
	}
	return names
}

// aoci's filters are globs.
var globCharacter = lazy.Regexp(`[*?\[\\]`)

// filterFor matches exactly one name.
func filterFor(name string) string { return globCharacter().ReplaceAllString(name, `\$0`) }

// unusableName undoes filterFor, and reports whether the filter is for exactly one name that aoci cannot take.
func unusableName(filter string) (name string, unusable bool) {
	name = backslashed().ReplaceAllString(filter, "$1")
	return name, filterFor(name) == filter && !aoci.IsPlainName(name)
}

func withFilter(filters []string, name string) []string {
	return lists.SortedSet(filters, []string{filterFor(name)})
}
