package store

import (
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
)

// EntryMode is how DSH reaches a project.
type EntryMode string

// The kinds of entry.
const (
	// EntryShared goes through our gateway, with one row for all projects.
	EntryShared EntryMode = "shared"
	// EntryDirect gives the project a row of its own that runs aoci.
	EntryDirect EntryMode = "direct"
)

// Project is an attached repository.
type Project struct {
	Slug       string    `json:"slug"`
	Name       string    `json:"name"`
	Root       string    `json:"root"`
	AttachedAt time.Time `json:"attached_at"`
	Entry      EntryMode `json:"entry"`
	// Profiles are the DSH profiles that get the row. Empty means all, through the home patch.
	Profiles []string `json:"profiles"`
	// Paused stops the project's checks and takes it out of DSH.
	Paused   bool     `json:"paused"`
	Muted    bool     `json:"muted"`
	Schedule Schedule `json:"schedule"`
	StandingConsent
	// Reading is empty until the person has chosen. See ChosenReading.
	Reading Reading `json:"reading,omitempty"`
	// Notes is empty until the person has chosen, which is as NotesOff.
	Notes NotesMode `json:"notes,omitempty"`
	// NoteCommands has the bridge keep a failed command, and the one that then worked, as a draft.
	NoteCommands bool `json:"note_commands,omitempty"`
	// SaveMessage is the message with which the index was last saved to Git, unless that was the usual one.
	SaveMessage string `json:"save_message,omitempty"`
	// MainRoot is never stored. It is the attached folder, while Root is a worktree of it.
	MainRoot string `json:"-"`
	// MovedFrom is set once the project has been located elsewhere, so that this can be taken back.
	MovedFrom *Whereabouts `json:"moved_from,omitempty"`
}

// Whereabouts is where a project was, and the commits that it was known by there.
type Whereabouts struct {
	Root      string   `json:"root"`
	Landmarks []string `json:"landmarks,omitempty"`
}

// Schedule says when a project is checked in full, in local time.
type Schedule struct {
	Off    bool `json:"off"`
	Hour   int  `json:"hour"`
	Minute int  `json:"minute"`
	// Days count from Sunday as 0. Empty means every day.
	Days []time.Weekday `json:"days"`
}

// Nightly is the schedule of a new project.
func Nightly() Schedule { return Schedule{Hour: 3} }

// Projects is the list of attached projects.
type Projects struct {
	Items []Project `json:"projects"`
}

// BySlug finds a project by its slug.
func (p Projects) BySlug(slug string) (Project, bool) {
	return p.first(func(project Project) bool { return project.Slug == slug })
}

// ByRoot finds a project by its top folder. A project may be stored under another name for that
// folder: it was attached through a junction or a mapped drive, or was moved and left a link behind.
func (p Projects) ByRoot(root string) (Project, bool) {
	if project, ok := p.storedAs(root); ok {
		return project, true
	}
	return p.first(func(project Project) bool { return paths.LeadsTo(project.Root, root) })
}

// storedAs is ByRoot without a look at any disk.
func (p Projects) storedAs(root string) (Project, bool) {
	return p.first(func(project Project) bool { return paths.Same(project.Root, root) })
}

// Containing finds the project that a path lies in. A repository or worktree nested in a
// project is not that project.
func (p Projects) Containing(path string) (Project, bool) {
	for dir := paths.Resolve(path); ; dir = filepath.Dir(dir) {
		if project, ok := p.storedAs(dir); ok {
			return project, true
		}
		if paths.Exists(filepath.Join(dir, ".git")) {
			return p.ByRoot(dir)
		}
		if dir == filepath.Dir(dir) {
			return Project{}, false
		}
	}
}

func (p Projects) first(matches func(Project) bool) (Project, bool) {
	if i := slices.IndexFunc(p.Items, matches); i >= 0 {
		return p.Items[i], true
	}
	return Project{}, false
}

// Project finds a project by slug, or by any path inside it.
func (s *Store) Project(slugOrPath string) (Project, error) {
	projects, err := s.Projects.Read()
	if err != nil {
		return Project{}, err
	}
	if project, ok := projects.BySlug(slugOrPath); ok {
		return project, nil
	}
	// A mistyped slug must not pass for a file in the current folder's project.
	if filepath.IsAbs(slugOrPath) || paths.Exists(slugOrPath) {
		if project, ok := projects.Containing(slugOrPath); ok {
			return project, nil
		}
	}
	return Project{}, fault.New("project_unknown", "project", slugOrPath)
}

// UpdateProject changes one project's record.
func (s *Store) UpdateProject(slug string, change func(*Project)) error {
	return s.Projects.Update(func(projects *Projects) error {
		i := slices.IndexFunc(projects.Items, func(p Project) bool { return p.Slug == slug })
		if i < 0 {
			return fault.New("project_unknown", "project", slug)
		}
		change(&projects.Items[i])
		return nil
	})
}

// InProfile reports whether the project is meant for a DSH profile.
func (p Project) InProfile(profile string) bool {
	return len(p.Profiles) == 0 || slices.Contains(p.Profiles, profile)
}
