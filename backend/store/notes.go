package store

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
