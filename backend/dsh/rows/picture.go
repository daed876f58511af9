// Package rows keeps our rows in DSH's patch files, and with them the skill and the bridge.
//
// The projects and the settings give the rows that are wanted. A ledger in changes.json gives the
// rows that are ours, each with the value that we wrote, so whatever differs from that value was
// edited by hand. A Picture holds both beside the files as they are.
//
// A Pass closes the gap. It makes a plan for each file and hands the result to a writer: the disk,
// or a rehearsal that keeps everything in memory. Each write is noted in the ledger first, so the
// next pass can tell from the file whether a crash came before it or after.
package rows

import (
	"cmp"
	"reflect"
	"slices"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/dsh/patch"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

// Programs is what our rows depend on besides the projects and the settings.
type Programs struct {
	Store *store.Store
	// Self is the program that the shared row runs. Aoci is "" while none is installed.
	Self, Aoci string
	// GitDir is Git's folder if that is not on PATH.
	GitDir string
}

// Picture is DSH's files, with what we have written and what we want there.
type Picture struct {
	*discover.PatchFiles
	Programs
	Settings store.DSHSettings
	Projects []store.Project

	files map[*discover.Layer]*file
	// repositories remembers what each foreign row serves, since finding out touches the disk.
	repositories map[*discover.Plugin]string
}

// file is a layer and our part in it.
type file struct {
	*discover.Layer
	// recorded is what changes.json holds.
	recorded ledger
	// owned gives our rows by id.
	owned  map[string]ownedRow
	wanted []wantedRow
	// failed keeps the rest of a pass away from the file.
	failed bool
}

type ownedRow struct {
	// project is "" for the rows that serve all projects.
	project string
	// base is the value that we wrote.
	base patch.Map
}

func (o ownedRow) edited(found patch.Row) bool { return !reflect.DeepEqual(found.Value, o.base) }

// Look reads the data folder. Even with an error, the picture is of use for reading.
func Look(programs Programs) (*Picture, error) {
	settings, settingsErr := programs.Store.Settings.Read()
	projects, projectsErr := programs.Store.Projects.Read()
	changes, changesErr := programs.Store.Changes.Read()
	pic := &Picture{
		PatchFiles:   discover.Open(settings.DSH.Homes),
		Programs:     programs,
		Settings:     settings.DSH,
		Projects:     slices.Clone(projects.Items),
		files:        map[*discover.Layer]*file{},
		repositories: map[*discover.Plugin]string{},
	}
	for _, change := range changes.Items {
		if change.Kind == store.ChangeRow || change.Kind == store.ChangePatchFile {
			pic.file(pic.LayerAt(change.Target)).note(change)
		}
	}
	for _, l := range pic.Layers {
		pic.file(l).resolve()
		if l.Home != "" {
			pic.AddHome(l.Home)
		}
	}
	pic.assign() // A pass does it again, and reports what it finds.
	return pic, cmp.Or(settingsErr, projectsErr, changesErr)
}

func (pic *Picture) file(l *discover.Layer) *file {
	if pic.files[l] == nil {
		pic.files[l] = &file{Layer: l, recorded: ledger{rows: map[string]rowRecord{}}, owned: map[string]ownedRow{}}
	}
	return pic.files[l]
}

// Base is the value that we wrote for a row, or nil if the row is somebody else's.
func (pic *Picture) Base(r *discover.Plugin) patch.Map {
	if r.Grouped {
		return nil
	}
	return pic.file(r.Layer).owned[r.ID].base
}

// Ours reports whether we wrote a row.
func (pic *Picture) Ours(r *discover.Plugin) bool { return pic.Base(r) != nil }

// Edited reports whether a row of ours was changed where it stands.
func (pic *Picture) Edited(r *discover.Plugin) bool {
	return !reflect.DeepEqual(r.Written, pic.Base(r))
}

// Wanted reports whether a row of ours should stand where it does.
func (pic *Picture) Wanted(r *discover.Plugin) bool { return pic.file(r.Layer).wants(r.ID) }

// OurRow finds our row with an id, or gives nil.
func (pic *Picture) OurRow(s *discover.Stack, id string) *discover.Plugin {
	if i := slices.IndexFunc(s.WithID(id), pic.Ours); i >= 0 {
		return s.WithID(id)[i]
	}
	return nil
}

// ForeignRepository is the folder for which somebody else's row runs aoci, or "".
func (pic *Picture) ForeignRepository(r *discover.Plugin) string {
	if pic.Ours(r) || r.ID == SharedID {
		return ""
	}
	repository, known := pic.repositories[r]
	if !known && r.ServesAoci() {
		repository = r.Repository()
	}
	pic.repositories[r] = repository
	return repository
}

// Foreign lists other people's rows that run aoci for a repository.
func (pic *Picture) Foreign(root string, stacks ...*discover.Stack) (found []*discover.Plugin) {
	for _, s := range stacks {
		for _, r := range s.Rows {
			if repository := pic.ForeignRepository(r); repository != "" && paths.Same(repository, root) {
				found = append(found, r)
			}
		}
	}
	return found
}

// WorkingForeign is the first of Foreign that works, or nil.
func (pic *Picture) WorkingForeign(root string, stacks ...*discover.Stack) *discover.Plugin {
	for _, r := range pic.Foreign(root, stacks...) {
		if r.Works() {
			return r
		}
	}
	return nil
}
