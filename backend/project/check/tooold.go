package check

import (
	"context"
	"reflect"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
)

// hasUnknownSettings reports whether the repository's configuration holds settings that this
// aoci does not echo. An older aoci takes them for a scope edit, and applying that "edit" would
// change the index for the whole team.
func hasUnknownSettings(ctx context.Context, repo aoci.Repo) bool {
	written, err := index.At(repo.Root).Settings()
	if err != nil {
		return false
	}
	var understood map[string]any
	if err := repo.Report(ctx, &understood, "config", "list"); err != nil {
		return false
	}
	return lacksKeys(understood, written)
}

func lacksKeys(understood, written map[string]any) bool {
	for key, value := range written {
		echoed, known := understood[key]
		if !known && !isEmpty(value) {
			return true
		}
		inner, isObject := value.(map[string]any)
		innerEchoed, echoedObject := echoed.(map[string]any)
		if isObject && echoedObject && lacksKeys(innerEchoed, inner) {
			return true
		}
	}
	return false
}

// isEmpty finds the values that aoci leaves out even when it knows their key.
func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return value == nil || v.IsZero()
}
