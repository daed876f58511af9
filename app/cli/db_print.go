package cli

import (
	"fmt"
	"strings"

	"aocitray/backend/database"
	"aocitray/backend/engine"
	"aocitray/backend/store"
)

// printDatabases lists every table that waits, since its hash is all that "db accept" asks for.
func (s *session) printDatabases(report engine.DatabaseReport) error {
	p := report.Project.Project
	changes := map[string][]database.Table{}
	for _, source := range report.Sources {
		if source.State != database.SourceNeedsReview {
			continue
		}
		tables, err := s.Databases.Changes(p, source.Settings.ID)
		if err != nil {
			return err
		}
		changes[source.Settings.ID] = tables
	}
	return s.print(struct {
		engine.DatabaseReport
		Changes map[string][]database.Table `json:"changes"`
	}{report, changes}, func() {
		if len(report.Sources) == 0 {
			s.say("cli.db.none")
		}
		for _, source := range report.Sources {
			s.printSource(p, source, changes[source.Settings.ID])
		}
		s.printProject(report.Project)
	})
}

func (s *session) printSource(p store.Project, source database.Source, changes []database.Table) {
	settings := source.Settings
	s.line(fmt.Sprintf("%s  %s/%s  [%s]", settings.ID, settings.Engine, settings.Database, s.lang.T("db.state."+string(source.State))))
	for _, table := range changes {
		about := s.lang.T("db.change." + string(table.Change))
		if len(table.Parts) > 0 {
			var parts []string
			for _, part := range table.Parts {
				parts = append(parts, s.lang.T("db.part."+part))
			}
			about += ": " + strings.Join(parts, ", ")
		}
		s.line(fmt.Sprintf("  %s (%s)", table.Name, about))
		if table.Change == database.Altered {
			s.printColumns(table.Columns)
		}
	}
	if len(source.Outcome.LeftOut) > 0 {
		s.line("  " + s.lang.T("db.left_out", "tables", strings.Join(source.Outcome.LeftOut, ", ")))
	}
	if source.State == database.SourceNeedsReview {
		s.say("cli.db.accept", "project", p.Slug, "source", settings.ID, "snapshot", source.Outcome.Snapshot)
	}
}

func (s *session) printColumns(columns []database.ColumnChange) {
	for _, column := range columns {
		if column.Was != "" {
			s.line("    - " + column.Name + " " + column.Was)
		}
		if column.Now != "" {
			s.line("    + " + column.Name + " " + column.Now)
		}
	}
}
