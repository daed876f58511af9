package release

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/self"
	"aocitray/backend/platform/version"
)

// Installation is all that a screen shows about aoci.
type Installation struct {
	// Installed is nil before the first install.
	Installed *Installed `json:"installed"`
	// Problem is aoci_missing or aoci_replaced, when a repair should be offered.
	Problem *fault.Error `json:"problem,omitempty"`
	// Previous is the version that Rollback would bring back, or "".
	Previous string `json:"previous"`
	Pinned   string `json:"pinned"`
	// Folder is where an install goes, and UserFolder where it goes with Options.PerUser.
	Folder     string `json:"folder"`
	UserFolder string `json:"user_folder"`
	// Found lists other copies of aoci on this computer. None of them has been run.
	Found []string `json:"found"`
	// Newer lists the releases above the installed one (or above the pinned one), newest first.
	Newer       []Release    `json:"newer"`
	LookedAt    time.Time    `json:"looked_at,omitzero"`
	LookProblem *fault.Error `json:"look_problem,omitempty"`
	// Links are the files of the version that an install without options would fetch.
	Links      Links  `json:"links"`
	Licence    string `json:"licence"`
	LicenceURL string `json:"licence_url"`
}

// Status runs nothing, sends nothing, and hashes the program only when its size or time has changed.
func (m *Manager) Status() Installation {
	r, err := m.recordToShow()
	seen, _ := m.listing.Read()
	status := Installation{
		Installed:   r.Current,
		Problem:     fault.From(err),
		Pinned:      Pinned,
		Folder:      m.folder(r),
		UserFolder:  userFolder(),
		Found:       otherCopies(r),
		Newer:       seen.newerThan(r.Current),
		LookedAt:    seen.LookedAt,
		LookProblem: seen.Problem,
		Links:       linksOf(r.defaultVersion()),
		Licence:     "FSL-1.1-MIT",
		LicenceURL:  repository + "/blob/v" + Pinned + "/LICENSE",
	}
	if r.Previous != nil && paths.Exists(r.Previous.File) {
		status.Previous = r.Previous.Version
	}
	return status
}

// recordToShow reads the record, and says what is wrong with its program. It waits for no lock.
func (m *Manager) recordToShow() (record, error) {
	r, err := m.record.Read()
	if err != nil || r.Current == nil || r.Pending != nil {
		return r, err
	}
	_, problem := m.verify(r, toShow)
	if problem == nil {
		return r, nil
	}
	now, _ := m.record.Read()
	if now.Pending != nil || now.Stamp != r.Stamp {
		return now, nil // A switch came between our reading of the record and of the file.
	}
	return r, problem
}

// LinksFor returns the two files of a version, or for "" of the one that an install would fetch.
func (m *Manager) LinksFor(version string) Links {
	r, _ := m.record.Read()
	return linksOf(cmp.Or(tidyVersion(version), r.defaultVersion()))
}

// defaultVersion is the pinned one, unless that would take the person back from a newer one.
func (r record) defaultVersion() string {
	if r.Current != nil && version.Valid(r.Current.Version) && version.Compare(r.Current.Version, Pinned) > 0 {
		return r.Current.Version
	}
	return Pinned
}

func otherCopies(r record) []string {
	home, _ := os.UserHomeDir()
	onPath, _ := exec.LookPath("aoci")
	candidates := []string{programIn(defaultFolder()), programIn(userFolder()), onPath}
	for _, folder := range []string{".local/bin", "bin", "go/bin", ".aoci/bin"} {
		candidates = append(candidates, programIn(filepath.Join(home, folder)))
	}
	found := []string{}
	for _, path := range candidates {
		info, err := os.Stat(path)
		if err != nil || !paths.IsFile(info) || !filepath.IsAbs(path) {
			continue
		}
		isCurrent := r.Current != nil && samePlace(r.Current.Path, path)
		if !isCurrent && !namedIn(found, path) {
			found = append(found, path)
		}
	}
	return found
}

func programIn(folder string) string { return filepath.Join(folder, self.Exe("aoci")) }

func samePlace(a, b string) bool { return paths.Same(paths.Resolve(a), paths.Resolve(b)) }

// namedIn reports whether a list has a path, under any name.
func namedIn(list []string, path string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return samePlace(other, path) })
}
