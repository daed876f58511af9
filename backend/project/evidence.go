package project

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
	return s.store.Path("evidence", slug, filepath.Base(runID)+evidenceSuffix)
}

func (s *Service) saveEvidence(evidence Evidence) error {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if err := errors.Join(json.NewEncoder(packer).Encode(evidence), packer.Close()); err != nil {
		return err
	}
	return atomicfile.Write(s.evidencePath(evidence.Run.Project, evidence.Run.ID), packed.Bytes(), 0o600)
}

// Evidence returns what a check saw.
func (s *Service) Evidence(p store.Project, runID string) (evidence Evidence, err error) {
	file, err := os.Open(s.evidencePath(p.Slug, runID))
	if errors.Is(err, fs.ErrNotExist) {
		return evidence, fault.New("evidence_gone")
	}
	if err != nil {
		return evidence, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&evidence)
	}
	return evidence, err
}

// History returns a project's runs, oldest first.
func (s *Service) History(p store.Project) ([]store.Run, error) {
	runs, err := s.store.Runs(p.Slug)
	// An earlier project may have had this slug.
	return slices.DeleteFunc(runs, func(run store.Run) bool { return run.StartedAt.Before(p.AttachedAt) }), err
}

// ExportEvidence writes a zip with the project's history and all the evidence that is still kept.
func (s *Service) ExportEvidence(p store.Project, out io.Writer) error {
	runs, err := s.History(p)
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
		if err != nil && fault.Code(err) != "evidence_gone" {
			return err
		}
	}
	return archive.Close()
}
