// Package usage counts what agents do with a project through the gateway.
//
// A project has a file for each week, and each deed adds one letter to it. So counting takes no
// lock, costs an agent no wait, and can hold nothing but counts: no query, no path, no time of day.
// Updates need no letter, since the gateway gives each a line in the history of runs.
// Beside the weeks lies a mark while an agent is in the middle of an update (writing.go).
package usage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"aocitray/backend/store"
)

// Deed is something that is counted. Its value is its letter.
type Deed byte

// The deeds.
const (
	Overview Deed = 'o'
	Search   Deed = 's'
)

const weeksKept = 53

// Log holds one project's counts.
type Log struct{ folder string }

// Of opens a project's log. A later project with the same slug gets another.
func Of(s *store.Store, p store.Project) Log {
	return Log{folder: s.Path(store.UseFolder, fmt.Sprintf("%s-%d", p.Slug, p.AttachedAt.Unix()))}
}

// mondayOf names the local week that a moment lies in.
func mondayOf(at time.Time) string {
	at = at.Local()
	daysSinceMonday := (int(at.Weekday()) + 6) % 7
	return at.AddDate(0, 0, -daysSinceMonday).Format(time.DateOnly)
}

// Count adds a deed to its week.
func (l Log) Count(deed Deed, at time.Time) error {
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(l.folder, mondayOf(at)), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write([]byte{byte(deed)})
	return errors.Join(err, file.Close())
}

// Week is what agents did from a Monday on.
type Week struct {
	Monday    string `json:"monday"`
	Overviews int    `json:"overviews"`
	Searches  int    `json:"searches"`
	Updates   int    `json:"updates"`
}

// Weeks returns that many weeks up to now, newest first. runs are the project's history.
func (l Log) Weeks(count int, now time.Time, runs []store.Run) ([]Week, error) {
	updates := map[string]int{}
	for _, run := range runs {
		if run.Kind == store.RunUpdate {
			updates[mondayOf(run.StartedAt)]++
		}
	}
	var weeks []Week
	for back := range count {
		monday := mondayOf(now.Local().AddDate(0, 0, -7*back))
		letters, err := os.ReadFile(filepath.Join(l.folder, monday))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		times := func(deed Deed) int { return bytes.Count(letters, []byte{byte(deed)}) }
		weeks = append(weeks, Week{Monday: monday, Overviews: times(Overview), Searches: times(Search), Updates: updates[monday]})
	}
	return weeks, nil
}

// Prune keeps each project's latest weeks. They are counted and not dated, so that a clock that
// is far ahead drops only one.
func Prune(s *store.Store) error {
	var failures error
	projects, _ := os.ReadDir(s.Path(store.UseFolder))
	for _, project := range projects {
		folder := s.Path(store.UseFolder, project.Name())
		weeks, _ := fs.Glob(os.DirFS(folder), "????-??-??")
		for _, week := range weeks[:max(len(weeks)-weeksKept, 0)] {
			failures = errors.Join(failures, os.Remove(filepath.Join(folder, week)))
		}
	}
	return failures
}
