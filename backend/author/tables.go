package author

import (
	"regexp"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/source"
)

// addTables makes subjects of tables' definitions, as aoci last saved them. No database is asked.
func (w *work) addTables(tables []string) {
	files := index.At(w.root)
	described := files.DescribedTables()
	saved := map[string]map[string]string{}
	for _, table := range tables {
		database, _, _ := aoci.TableRef(table).Parts()
		if saved[database] == nil {
			saved[database] = files.SavedTables(database)
		}
		s := &subject{path: table, hash: saved[database][table], indexed: w.entries[table], byteLimit: packetBytes}
		s.content, s.oldEntry = s.hash, s.indexed
		now, err := definitionOf(files, database, s.hash)
		if err != nil {
			w.unwritable = append(w.unwritable, leaveOut(table, fault.Wrap(err, "job_file_unreadable")))
			continue
		}
		s.text, s.lines = now.Text, now.Lines
		s.usedBy = w.project.filesNaming(s.name())
		old, err := definitionOf(files, database, described[table])
		if err == nil && s.oldEntry != "" {
			earlier, _ := w.memory.Find(table, described[table])
			s.useDiff(old.Text, earlier.Diffs)
		}
		w.tables = append(w.tables, s)
	}
}

// definitionOf masks a definition like any file: a column's default can be a secret.
func definitionOf(files index.Files, database, hash string) (source.File, error) {
	definition, err := files.TableDefinition(database, hash)
	if err != nil {
		return source.File{}, err
	}
	return source.Decode("table.json", definition)
}

// filesNaming finds code that may use a table. The relations in its entry come from these.
func (c codebase) filesNaming(name string) []string {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	var naming []string
	for _, file := range c.paths() {
		if len(naming) == mostRelatedPaths {
			break
		}
		if text := c.files[file].Text; strings.Contains(text, name) && word.MatchString(text) {
			naming = append(naming, file)
		}
	}
	return naming
}
