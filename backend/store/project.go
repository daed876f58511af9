package store

import (
	"cmp"
	"slices"
	"time"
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
	// SaveMessage is the message with which the index was last saved to Git. Empty means the usual one.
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

// InProfile reports whether the project is meant for a DSH profile.
func (p Project) InProfile(profile string) bool {
	return len(p.Profiles) == 0 || slices.Contains(p.Profiles, profile)
}

// InWorktree reports whether Root is a worktree of the project, and not the folder that was attached.
// What is stored under the slug, such as the state and the history, is then not about Root.
func (p Project) InWorktree() bool { return p.MainRoot != "" }

// AttachedRoot is the folder that was attached, also for a worktree.
func (p Project) AttachedRoot() string { return cmp.Or(p.MainRoot, p.Root) }

// NameForTools is what an agent passes as "project" to come back to Root.
func (p Project) NameForTools() string {
	if p.InWorktree() {
		return p.Root
	}
	return p.Slug
}

// Reading is how a project's conversations get to know it.
type Reading string

const (
	// ReadWhole is aoci's own way: each conversation reads the whole index first.
	ReadWhole Reading = "whole"
	// ReadBrief starts a conversation with the brief, and leaves the rest to search and single entries.
	ReadBrief Reading = "brief"
)

// ChosenReading is ReadWhole until the person has chosen otherwise.
func (p Project) ChosenReading() Reading {
	if p.Reading == ReadBrief {
		return ReadBrief
	}
	return ReadWhole
}

// NotesMode says whether a project has notes, and where new ones are kept.
type NotesMode string

// The modes. A project that has never been given one has no notes.
const (
	NotesOff NotesMode = "off"
	// NotesPrivate keeps new notes in the data folder.
	NotesPrivate NotesMode = "private"
	// NotesTeam keeps new notes in the repository, in TeamNotesFolder.
	NotesTeam NotesMode = "team"
)

// TeamNotesFolder is where a repository holds its team's notes. The inner name keeps them from
// being drift: every aoci passes over a folder called .aoci, at any depth and with no scope rule.
// The one at the top would not do, because it is aoci's own and Git ignores what is added to it.
const TeamNotesFolder = ".aoci-notes/.aoci"

// NotesOn reports whether the project has notes.
func (p Project) NotesOn() bool {
	return p.Notes == NotesPrivate || p.Notes == NotesTeam
}
