package notes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"aocitray/backend/fault"
	"aocitray/backend/store"
)

const maxImportMiB = 256

// export is the file that carries notes from one project or machine to another.
type export[Record any] struct {
	Format  int      `json:"aoci_tray_notes"`
	Private []Record `json:"private"`
	Team    []Record `json:"team"`
}

// Export returns all notes and verifications as one JSON document.
func (b Book) Export() (document []byte, err error) {
	err = b.use(func(c *collection) error {
		document, err = encode(export[*record]{Format: format, Private: c.private.sorted(), Team: c.team.sorted()})
		return err
	})
	return document, err
}

func (s *shelf) sorted() []*record {
	return append([]*record{}, slices.SortedFunc(maps.Values(s.records), inOrder)...)
}

// IsExport reports whether a file's content is an export of notes.
func IsExport(data []byte) bool {
	_, err := readExport(bytes.NewReader(data))
	return err == nil
}

// Imported counts what an import added.
type Imported struct {
	Notes         int `json:"notes"`
	Verifications int `json:"verifications"`
	// Skipped names each damaged record by its place in the document.
	Skipped []Skipped `json:"skipped"`
}

// Import adds the records of an export that the project lacks. What was private stays private.
func (b Book) Import(from io.Reader) (Imported, error) {
	document, err := readExport(from)
	if err != nil {
		return Imported{}, err
	}
	imported := Imported{Skipped: []Skipped{}}
	err = b.use(func(c *collection) error {
		teamShelf := c.private
		if b.project.Notes == store.NotesTeam {
			teamShelf = c.team
		}
		in := arrivals{collection: c, notes: map[string]*Content{}, cleaned: map[string]*Content{}}
		in.read("private", document.Private, c.private)
		in.read("team", document.Team, teamShelf)
		missing := in.missing()
		imported.Skipped = append(imported.Skipped, in.skipped...)
		if err := c.needRoomFor(len(missing)); err != nil {
			return err
		}
		for _, r := range missing {
			if err := r.shelf.put(*r); err != nil {
				return err
			}
			if r.Verdict == nil {
				imported.Notes++
			} else {
				imported.Verifications++
			}
		}
		return nil
	})
	return imported, err
}

func readExport(from io.Reader) (document export[json.RawMessage], err error) {
	data, err := io.ReadAll(io.LimitReader(from, maxImportMiB<<20+1))
	if err != nil {
		return document, fault.Wrap(err, "notes_import_unfit")
	}
	if len(data) > maxImportMiB<<20 {
		return document, fault.New("notes_import_large", "limit", maxImportMiB)
	}
	err = decode(data, &document)
	switch {
	case document.Format > format:
		return document, fault.New("note_file_newer")
	case err != nil || document.Format != format:
		return document, fault.Wrap(err, "notes_import_unfit")
	case len(document.Private)+len(document.Team) > maxRecords:
		return document, fault.New("notes_full", "limit", maxRecords)
	}
	return document, nil
}

// arrivals are the records of an import. They are masked like any other note. That can give a note
// another id, and then its verdicts and all that rests on it must follow.
type arrivals struct {
	*collection
	records []*record
	skipped []Skipped
	// Both are by the id in the document.
	notes, cleaned map[string]*Content
}

func (a *arrivals) read(list string, records []json.RawMessage, to *shelf) {
	for i, data := range records {
		r, err := parseRecord(data)
		if err == nil && r.Note != nil {
			_, err = r.Note.cleaned()
		}
		if err == nil && r.Verdict != nil {
			err = refuseKeys(withoutSecrets(r.Verdict.Evidence))
		}
		if err != nil {
			a.skipped = append(a.skipped, Skipped{File: fmt.Sprintf("%s[%d]", list, i), Cause: fault.From(err)})
			continue
		}
		r.shelf = to
		a.records = append(a.records, r)
		if r.Note != nil {
			a.notes[r.ID] = r.Note
		}
	}
}

// missing returns the records, masked, that are on neither shelf.
func (a *arrivals) missing() []*record {
	var missing []*record
	taken := map[string]bool{}
	has := func(name string) bool {
		return taken[name] || a.private.records[name] != nil || a.team.records[name] != nil
	}
	for _, r := range a.records {
		if has(r.name) {
			continue
		}
		if r.Note != nil {
			r.Note = a.clean(r.ID)
		} else {
			r.Verdict.Evidence = shorten(withoutSecrets(r.Verdict.Evidence), maxEvidence)
		}
		r.ID = a.newID(r.ID)
		if name := r.fileName(); !has(name) {
			taken[name] = true
			missing = append(missing, r)
		}
	}
	return missing
}

// newID gives the id that a note of the document has once it is masked.
func (a *arrivals) newID(id string) string {
	if a.notes[id] == nil {
		return id
	}
	return a.clean(id).id()
}

// clean masks a note of the document, unless the project already has it as it is.
func (a *arrivals) clean(id string) *Content {
	if done := a.cleaned[id]; done != nil {
		return done
	}
	content := *a.notes[id]
	a.cleaned[id] = &content
	if a.claims.find(id) != nil {
		return &content
	}
	// Its cleaning was tried when it was read. The files stay in the order of their bindings.
	masked, _ := content.cleaned()
	masked.Files = content.Files
	for i, basis := range masked.Basis {
		masked.Basis[i] = a.newID(basis)
	}
	slices.Sort(masked.Basis)
	content = masked
	return &content
}
