package rows

import (
	"slices"

	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// NewSkills lists the skill files that a sync would create if these were the projects. It writes nothing.
func NewSkills(setup Programs, projects []store.Project) ([]string, error) {
	view, err := Look(setup)
	if err != nil {
		return nil, err
	}
	view.Projects = projects
	p := &Pass{Picture: view, writer: rehearsal{}}
	p.assign() // Rehearse reports its problems.
	skills := p.skillsWhere(func(_ *file, id string) bool { return id != BridgeID })
	return slices.DeleteFunc(skills, paths.Exists), nil
}
