package notes

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lists"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/platform/paths"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

const (
	// maxRecords is the most notes and verifications that a project may have together.
	maxRecords = 50_000
	// A record's file is not meant to change, so one look checks only this many for damage.
	// Go visits a map from a random place, so in time every file has its turn.
	checkedPerLook = 500
)

// Skipped is a file that could not be used.
type Skipped struct {
	File  string       `json:"file"`
	Cause *fault.Error `json:"cause"`
}

// unreadVerdicts tells from the files' names which notes have a verdict among them.
func unreadVerdicts(skipped []Skipped) map[string]bool {
	ids := map[string]bool{}
	for _, s := range skipped {
		if id, _, isVerdict := strings.Cut(filepath.Base(s.File), verdictInfix); isVerdict {
			ids[id] = true
		}
	}
	return ids
}

// shelf is one folder of records.
type shelf struct {
	folder               string
	folderMode, fileMode fs.FileMode
	// guarded are the folders that a cloned repository could have made links to anywhere.
	guarded []string

	records map[string]*record
	skipped []Skipped
	// These say what has happened since the claims were last settled.
	arrived []*record
	lostAny bool
}

func newPrivateShelf(folder string) *shelf {
	return &shelf{folder: folder, folderMode: 0o700, fileMode: 0o600, records: map[string]*record{}}
}

func newTeamShelf(root string) *shelf {
	folder := filepath.Join(root, store.TeamNotesFolder)
	return &shelf{
		folder: folder, folderMode: 0o755, fileMode: 0o644,
		guarded: []string{filepath.Dir(folder), folder}, records: map[string]*record{},
	}
}

// look brings the shelf into step with its folder. Only new and changed files are read.
func (s *shelf) look() error {
	s.skipped = nil
	names, err := s.list()
	if err != nil {
		return err
	}
	s.dropChanged()
	unread := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.records[name] != nil })
	stillThere := len(names) - len(unread)
	if stillThere < len(s.records) {
		for _, gone := range lists.Without(slices.Collect(maps.Keys(s.records)), names) {
			s.forget(gone)
		}
	}
	slices.Sort(unread)
	if room := max(maxRecords-len(s.records), 0); len(unread) > room {
		s.skip(s.folder, fault.New("notes_full", "limit", maxRecords))
		unread = unread[:room]
	}

	read := make([]*record, len(unread))
	failures := make([]error, len(unread))
	parallel.For(len(unread), func(_, i int) { read[i], failures[i] = s.read(unread[i]) })
	for i, name := range unread {
		switch {
		case failures[i] == nil:
			s.hold(read[i])
		case !errors.Is(failures[i], fs.ErrNotExist):
			s.skip(filepath.Join(s.folder, name), failures[i])
		}
	}
	return nil
}

func (s *shelf) list() ([]string, error) {
	if err := s.refuseLinks(); err != nil {
		s.skip(s.folder, err)
		return nil, nil
	}
	folder, err := os.Open(s.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".json") }), err
}

func (s *shelf) refuseLinks() error {
	for _, folder := range s.guarded {
		// Neither a link nor a junction is a folder to Lstat.
		if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
			return fault.New("notes_folder_unfit", "path", folder)
		}
	}
	return nil
}

// dropChanged forgets the records whose files no longer hold them, so that those are named as skipped.
func (s *shelf) dropChanged() {
	now := time.Now()
	checked := 0
	for name, r := range s.records {
		if checked == checkedPerLook {
			return
		}
		checked++
		if r.stamp != source.Unsettled && r.stamp == source.StampOf(filepath.Join(s.folder, name), now) {
			continue
		}
		if again, err := s.read(name); err == nil {
			// The name vouches for the content, so the record that we hold is still right.
			r.stamp = again.stamp
		} else {
			s.forget(name)
		}
	}
}

func (s *shelf) forget(name string) {
	delete(s.records, name)
	s.lostAny = true
}

func (s *shelf) read(name string) (*record, error) {
	path := filepath.Join(s.folder, name)
	began := time.Now()
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !paths.IsFile(info) || info.Size() > maxRecordSize {
		return nil, fault.New("note_file_damaged")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := parseRecord(data)
	if err != nil {
		return nil, err
	}
	if r.name != name {
		return nil, fault.New("note_file_edited")
	}
	r.stamp = source.StampOf(path, began)
	return r, nil
}

func parseRecord(data []byte) (*record, error) {
	r := &record{}
	err := decode(data, r)
	// A later format may give a field another type, and is no damage.
	if err != nil && r.Format <= format {
		return nil, fault.New("note_file_damaged")
	}
	r.name = r.fileName()
	return r, r.check()
}

func (s *shelf) skip(file string, cause error) {
	s.skipped = append(s.skipped, Skipped{File: file, Cause: fault.From(cause)})
}

func (s *shelf) hold(r *record) {
	r.shelf = s
	s.records[r.name] = r
	s.arrived = append(s.arrived, r)
}

// put stores a copy of a record.
func (s *shelf) put(r record) error {
	if err := s.refuseLinks(); err != nil {
		return err
	}
	data, err := encode(r)
	if err != nil {
		return err
	}
	r.name = r.fileName()
	if s.records[r.name] != nil {
		return nil
	}
	r.stamp = source.Unsettled
	if err := s.write(r.name, data); err != nil {
		return err
	}
	s.hold(&r)
	return nil
}

// write makes a file appear whole. atomicfile.Write would list the whole folder for each file,
// which makes a large import take minutes, and would follow a link that has the file's name.
func (s *shelf) write(name string, data []byte) error {
	if err := os.MkdirAll(s.folder, s.folderMode); err != nil {
		return err
	}
	unfinished, err := os.CreateTemp(s.folder, ".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(unfinished.Name())
	_, err = unfinished.Write(data)
	if err := errors.Join(err, unfinished.Chmod(s.fileMode), unfinished.Sync(), unfinished.Close()); err != nil {
		return err
	}
	return atomicfile.Rename(unfinished.Name(), filepath.Join(s.folder, name))
}

// remove deletes records from the shelves that they lie on.
func remove(records ...*record) error {
	for _, r := range records {
		if err := atomicfile.Remove(filepath.Join(r.shelf.folder, r.name)); err != nil {
			return err
		}
		r.shelf.forget(r.name)
	}
	return nil
}
