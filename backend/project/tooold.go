package project

import (
	"context"
	"encoding/json"
	"reflect"

	"aocitray/backend/aoci"
)

// hasUnknownSettings reports whether the repository's configuration holds settings that this
// aoci does not echo. An older aoci takes them for a scope edit, and applying that "edit" would
// change the index for the whole team.
func hasUnknownSettings(ctx context.Context, repo aoci.Repo) bool {
	var written, understood map[string]any
	return json.Unmarshal(disk{repo.Root}.read(aoci.ConfigFile), &written) == nil &&
		repo.Report(ctx, &understood, "config", "list") == nil &&
		lacksKeys(understood, written)
}

func lacksKeys(understood, written map[string]any) bool {
	for key, value := range written {
		echoed, known := understood[key]
		if !known && !isEmpty(value) {
			return true
		}
		inner, isObject := value.(map[string]any)
		if innerEchoed, ok := echoed.(map[string]any); isObject && ok && lacksKeys(innerEchoed, inner) {
			return true
		}
	}
	return false
}

// isEmpty finds the values that aoci leaves out even when it knows their key.
func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}
