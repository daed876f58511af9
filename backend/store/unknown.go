package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// identifyingFields tell the items of a list apart, whatever else changes in them.
var identifyingFields = []string{"slug", "kind", "target", "id", "version", "path"}

// keepUnknown adds to a save the fields that this release does not know. DSH can keep an old
// gateway running for days after an update, and its saves must not erase the new release's.
//
// stored is the file, before is what we understood of it, and after is what we want to save.
func keepUnknown(stored, before, after []byte) ([]byte, error) {
	if bytes.Equal(stored, before) {
		return after, nil
	}
	storedFields, storedErr := parseObject(stored)
	beforeFields, beforeErr := parseObject(before)
	afterFields, afterErr := parseObject(after)
	if err := cmp.Or(storedErr, beforeErr, afterErr); err != nil {
		return nil, err
	}
	merged := mergeObjects(storedFields, beforeFields, afterFields)
	if reflect.DeepEqual(merged, afterFields) {
		return after, nil // It has the fields in their usual order.
	}
	text, err := json.MarshalIndent(merged, "", "  ")
	return append(text, '\n'), err
}

// merge applies to stored what changed from before to after.
func merge(stored, before, after any) any {
	switch after := after.(type) {
	case object:
		storedFields, _ := stored.(object)
		beforeFields, _ := before.(object)
		return mergeObjects(storedFields, beforeFields, after)
	case []any:
		storedItems, _ := stored.([]any)
		beforeItems, _ := before.([]any)
		return mergeLists(storedItems, beforeItems, after)
	}
	// We may have read an unknown word, such as a new state, as one that we know.
	if stored != nil && before == after {
		return stored
	}
	return after
}

func mergeObjects(stored, before, after object) object {
	merged := object{}
	for name, value := range stored {
		if !hasField(before, name) {
			merged[name] = value
		}
	}
	for name, value := range after {
		merged[name] = merge(stored[name], before[name], value)
	}
	return merged
}

// hasField ignores case, as Go does when it fills a struct.
func hasField(fields object, name string) bool {
	if _, found := fields[name]; found {
		return true
	}
	for other := range fields {
		if strings.EqualFold(other, name) {
			return true
		}
	}
	return false
}

// mergeLists follows each item to its new place, since items are added, removed and sorted.
func mergeLists(stored, before, after []any) []any {
	if len(stored) != len(before) {
		return after
	}
	places := map[string]int{}
	for i, item := range before {
		places[identity(item)] = i
	}
	merged := make([]any, len(after))
	for i, item := range after {
		merged[i] = item
		if place, found := places[identity(item)]; found {
			merged[i] = merge(stored[place], before[place], item)
		}
	}
	return merged
}

// identity is an item's identifying fields, or all of it if it has none.
func identity(item any) string {
	fields, _ := item.(object)
	identifying := object{}
	for _, name := range identifyingFields {
		if value, found := fields[name]; found {
			identifying[name] = value
		}
	}
	if len(identifying) == 0 {
		return fmt.Sprintf("%#v", item)
	}
	return fmt.Sprintf("%#v", identifying)
}
