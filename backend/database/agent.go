package database

import (
	"encoding/json"
	"slices"

	"aocitray/backend/store"
)

// AnyHasSources reports whether any of the projects has a database, and so a use for Impact.
func AnyHasSources(s *store.Store, projects []store.Project) bool {
	return slices.ContainsFunc(projects, New(s, nil).HasSources)
}

// Within drops the farthest files and the last tables until the impact's JSON fits in a size.
// Total still counts them all.
func (i Impact) Within(maxBytes int) Impact {
	for len(i.Files)+len(i.Related) > 0 {
		text, _ := json.Marshal(i)
		if len(text) <= maxBytes {
			break
		}
		i.Files = i.Files[:len(i.Files)/2]
		i.Related = i.Related[:len(i.Related)/2]
	}
	return i
}
