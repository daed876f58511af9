package rows

import (
	"context"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Rewrite is a patch file before and after a change.
type Rewrite struct {
	Path          string
	Before, After []byte
}

// Rehearsed is what a sync would do.
type Rehearsed struct {
	Rewrites []Rewrite
	// NewSkills are the skill files that it would create.
	NewSkills []string
	Problems  []*fault.Error
}

// Rehearse tells what Sync would do if these were the projects. It writes nothing.
func Rehearse(programs Programs, projects []store.Project) (Rehearsed, error) {
	pic, err := Look(programs)
	if err != nil {
		return Rehearsed{}, err
	}
	pic.Projects = projects
	firstContents := rehearsal{}
	p := &Pass{Picture: pic, writer: firstContents}
	p.report(p.assign()...)
	err = p.syncRows(context.Background())

	result := Rehearsed{NewSkills: slices.DeleteFunc(p.neededSkills(), paths.Exists), Problems: p.problems}
	for _, l := range p.Layers {
		if before, touched := firstContents[l]; touched && !slices.Equal(before, l.Data) {
			result.Rewrites = append(result.Rewrites, Rewrite{l.Path, before, l.Data})
		}
	}
	return result, err
}
