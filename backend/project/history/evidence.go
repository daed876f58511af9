// Package history keeps what each check saw, for as long as that is of use.
//
// A check leaves a line in the data folder's list of runs, and a file of evidence with every path
// that it found. The status holds only the first few paths, so the window's full lists, the
// previews of repairs and the export all come from here.
package history

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

// Service reads and writes the history of projects.
type Service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) *Service { return &Service{store: s} }

// Evidence is what one check saw, with every path. It holds no source text.
type Evidence struct {
	Run  store.Run    `json:"run"`
	Root string       `json:"root"`
	Aoci aoci.Program `json:"aoci"`
	// Result and Findings are aoci's own words for the verdict.
	Result   string      `json:"result"`
	Findings []string    `json:"findings"`
	Drift    state.Drift `json:"drift"`
	// Tests are the test files that changed.
	Tests state.Drift `json:"tests"`
}

const evidenceSuffix = ".json.gz"

func (s *Service) evidencePath(slug, runID string) string {
	return s.store.Path(store.EvidenceFolder, slug, filepath.Base(runID)+evidenceSuffix)
}

// Add stores a finished check.
func (s *Service) Add(evidence Evidence) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if err := errors.Join(json.NewEncoder(packer).Encode(evidence), packer.Close()); err != nil {
		return err
	}
	if err := atomicfile.Write(s.evidencePath(evidence.Run.Project, evidence.Run.ID), packed.Bytes(), 0o600); err != nil {
		return err
	}
	return s.store.AppendRun(evidence.Run)
}

// Evidence returns what a check saw. A file that is damaged counts as gone, like one that is missing.
func (s *Service) Evidence(p store.Project, runID string) (evidence Evidence, err error) {
	file, err := os.Open(s.evidencePath(p.Slug, runID))
	if errors.Is(err, fs.ErrNotExist) {
		return evidence, fault.New(fault.EvidenceGone)
	}
	if err != nil {
		return evidence, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&evidence)
	}
	if err != nil {
		return Evidence{}, fault.Wrap(err, fault.EvidenceGone)
	}
	return evidence, nil
}

// Last returns the evidence behind the project's status. It is empty before the first check.
func (s *Service) Last(p store.Project) (Evidence, error) {
	status, err := s.store.Status(p.Slug)
	if err != nil || status.RunID == "" {
		return Evidence{}, err
	}
	return s.Evidence(p, status.RunID)
}

// Runs returns a project's runs in the order in which they ended.
func (s *Service) Runs(p store.Project) ([]store.Run, error) {
	runs, err := s.store.Runs(p.Slug)
	// An earlier project may have had this slug. All that follows our first run is ours, whatever
	// the clock has done since.
	first := slices.IndexFunc(runs, func(run store.Run) bool { return !run.StartedAt.Before(p.AttachedAt) })
	switch {
	case first >= 0:
		return runs[first:], err
	case p.AttachedAt.After(time.Now()):
		// The clock was ahead when the project was attached, so times tell nothing.
		return runs, err
	}
	return []store.Run{}, err
}

// Export writes a zip with the project's history and all the evidence that is still kept.
func (s *Service) Export(p store.Project, out io.Writer) error {
	runs, err := s.Runs(p)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	add := func(name string, at time.Time, value any) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at})
		if err != nil {
			return err
		}
		encoder := json.NewEncoder(member)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	if err := add("runs.json", time.Now(), runs); err != nil {
		return err
	}
	for _, run := range runs {
		evidence, err := s.Evidence(p, run.ID)
		if err == nil {
			err = add("evidence/"+run.ID+".json", run.StartedAt, evidence)
		}
		if err != nil && fault.Code(err) != fault.EvidenceGone {
			return err
		}
	}
	return archive.Close()
}
