package rows

import (
	"maps"
	"reflect"
	"slices"

	"aocitray/backend/dsh/patch"
)

// merge brings a row from base, which we wrote, to want. Whatever differs from base in the row as
// found was put there by hand, and stays.
func merge(base, found, want patch.Map) patch.Map {
	merged := patch.Map{}
	maps.Copy(merged, found)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(want))) {
		value, wanted := want[key]
		untouched := reflect.DeepEqual(found[key], base[key])
		foundMap, nested := found[key].(patch.Map)
		wantMap, stillNested := value.(patch.Map)
		switch {
		case untouched && wanted:
			merged[key] = value
		case untouched:
			delete(merged, key)
		case nested && !patch.IsScripted(foundMap) && (stillNested || !wanted):
			merged[key] = merge(patch.Lookup[patch.Map](base, key), foundMap, wantMap)
		}
	}
	return merged
}

// restrict keeps the keys of row that template has.
func restrict(row, template patch.Map) patch.Map {
	kept := patch.Map{}
	for key, model := range template {
		value, present := row[key]
		inner, nested := value.(patch.Map)
		if innerModel, ok := model.(patch.Map); ok && nested {
			value = restrict(inner, innerModel)
		}
		if present {
			kept[key] = value
		}
	}
	return kept
}
