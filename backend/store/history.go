package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/crashpoint"
)

func (s *Store) runsPath() string { return s.Path(RunsFile) }

// AppendRun adds a finished run to the history.
func (s *Store) AppendRun(run Run) error {
	line, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return s.locked(func() error {
		if err := crashpoint.Reach("append " + s.runsPath()); err != nil {
			return err
		}
		file, err := os.OpenFile(s.runsPath(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		if endsInMidLine(file) {
			line = append([]byte{'\n'}, line...)
		}
		_, err = file.Write(append(line, '\n'))
		return errors.Join(err, file.Close())
	})
}

// AppendRunOnce is AppendRun for the run of a killed process, which may be in the history already.
func (s *Store) AppendRunOnce(run Run) error {
	recorded, err := s.Runs(run.Project)
	if err != nil || slices.ContainsFunc(recorded, func(other Run) bool { return other.ID == run.ID }) {
		return err
	}
	return s.AppendRun(run)
}

// endsInMidLine finds a line that a crash has cut short. The next one must not be joined to it.
func endsInMidLine(file *os.File) bool {
	last := []byte{'\n'}
	if _, err := file.Seek(-1, io.SeekEnd); err == nil {
		_, _ = file.Read(last)
	}
	return last[0] != '\n'
}

// Runs returns a project's history, oldest first.
func (s *Store) Runs(slug string) ([]Run, error) {
	runs := []Run{}
	err := s.eachRunWith(`"project":"`+slug+`"`, func(run Run) {
		if run.Project == slug {
			runs = append(runs, run)
		}
	})
	return runs, err
}

// JobRuns returns the jobs of all projects, oldest first.
func (s *Store) JobRuns() ([]Run, error) {
	var jobs []Run
	err := s.eachRunWith(`"`+string(RunJob)+`"`, func(run Run) {
		if run.Kind == RunJob {
			jobs = append(jobs, run)
		}
	})
	return jobs, err
}

// EachRun shows visit the runs of all projects, one at a time.
func (s *Store) EachRun(visit func(Run)) error { return s.eachRunWith("", visit) }

// eachRunWith parses only the lines that hold a text, which is far quicker than parsing them all.
// It passes over a line that a crash has cut short.
func (s *Store) eachRunWith(text string, visit func(Run)) error {
	wanted := []byte(text)
	return s.eachRunLine(func(line []byte) {
		if !bytes.Contains(line, wanted) {
			return
		}
		var run Run
		if json.Unmarshal(line, &run) == nil {
			visit(run)
		}
	})
}

// KeepRuns drops from the history the runs that keep refuses. The history can be many
// megabytes, so it passes through a line at a time.
func (s *Store) KeepRuns(keep func(Run) bool) error {
	errNothingDropped := errors.New("nothing to drop")
	copyKept := func(draft io.Writer) error {
		kept := bufio.NewWriter(draft)
		dropped := false
		err := s.eachRunLine(func(line []byte) {
			var run Run
			if json.Unmarshal(line, &run) == nil && !keep(run) {
				dropped = true
				return
			}
			_, _ = kept.Write(line) // Flush reports a failure.
		})
		if err != nil {
			return err
		}
		if !dropped {
			return errNothingDropped
		}
		return kept.Flush()
	}
	err := s.locked(func() error { return atomicfile.Stream(s.runsPath(), 0o600, copyKept) })
	if errors.Is(err, errNothingDropped) {
		return nil
	}
	return err
}

func (s *Store) eachRunLine(visit func(line []byte)) error {
	file, err := os.Open(s.runsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		visit(line)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
