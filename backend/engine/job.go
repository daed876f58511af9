package engine

import (
	"aocitray/backend/job"
	"aocitray/backend/project"
)

// Jobs returns the runner of index jobs.
func (e *Engine) Jobs() *job.Runner {
	return &job.Runner{Store: e.Store, DSH: e.DSH, Check: e.Projects.Check, LinesEach: project.LinesEach}
}
