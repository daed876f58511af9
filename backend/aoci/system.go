package aoci

import "context"

// ImpactReport lists the code that written relations connect to a table.
type ImpactReport struct {
	// Complete is false when some relation in the index leads nowhere.
	Complete bool `json:"complete"`
	Affected []struct {
		Ref      string `json:"object_ref"`
		Distance int    `json:"distance"`
		// Path runs from the table to the file.
		Path []string `json:"path"`
	} `json:"affected_code_objects"`
}

// Impact follows the relations of a table that has an entry.
func (r Repo) Impact(ctx context.Context, table TableRef) (ImpactReport, error) {
	var impact ImpactReport
	err := r.Report(ctx, &impact, "cognition", "system", "impact", "--object="+string(table))
	return impact, err
}

// EntryOrigin says whether an entry is "current", or was written from something that has since changed.
type EntryOrigin struct {
	Ref    string `json:"object_ref"`
	Status string `json:"status"`
}

// RelationWritten is the kind of relation that the model wrote in an entry.
const RelationWritten = "cognition_relation"

// Projection is the index as a graph.
type Projection struct {
	Relations []struct {
		From string `json:"from"`
		To   string `json:"to"`
		Kind string `json:"kind"`
	} `json:"relations"`
	Lineage []EntryOrigin `json:"lineage"`
}

// Relations returns the graph, lineage included.
func (r Repo) Relations(ctx context.Context) (Projection, error) {
	var projection Projection
	err := r.Report(ctx, &projection, "cognition", "system", "relations")
	return projection, err
}

// Lineage returns the origin of every entry.
func (r Repo) Lineage(ctx context.Context) ([]EntryOrigin, error) {
	var projection Projection
	err := r.Report(ctx, &projection, "cognition", "system", "lineage")
	return projection.Lineage, err
}
