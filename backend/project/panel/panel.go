// Package panel opens aoci's own web page for a project.
package panel

import (
	"context"
	"errors"
	"net/url"
	"sync"

	"aocitray/backend/aoci"
	"aocitray/backend/download/proxy"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/version"
	"aocitray/backend/store"
)

const firstWithPanel = "0.1.0-rc9"

// Service starts and stops panels.
type Service struct {
	gate *index.Gate

	mu sync.Mutex
	// started holds the panels that this process started, and not those it found running.
	started map[string]aoci.Repo
}

// New returns the service.
func New(gate *index.Gate) *Service {
	return &Service{gate: gate, started: map[string]aoci.Repo{}}
}

// Offered reports whether an aoci has a web panel of its own.
func Offered(program aoci.Program) bool {
	return program.Version != "" && version.Compare(program.Version, firstWithPanel) >= 0
}

// Open starts aoci's panel for a project, and has open show it as a page of its own: it
// refuses frames. Its link holds a token, so it goes to open and nowhere else.
func (s *Service) Open(ctx context.Context, p store.Project, open func(link string) error) error {
	repo, err := s.gate.Repo(ctx, p.Root)
	if err != nil {
		return err
	}
	if !Offered(repo.Program) {
		return fault.New("panel_absent")
	}
	var panel struct {
		URL    string `json:"url"`
		Reused bool   `json:"reused"`
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := repo.Report(ctx, &panel, "ui", "--detach"); err != nil {
		// What aoci printed may hold the link.
		return fault.New("panel_failed")
	}
	if !panel.Reused {
		s.started[p.Root] = repo
	}
	link, err := url.Parse(panel.URL)
	if err != nil || link.Scheme != "http" || !proxy.IsLoopback(link) || open(panel.URL) != nil {
		return fault.New("panel_failed")
	}
	return nil
}

// StopAll stops the panels that Open started.
func (s *Service) StopAll(ctx context.Context) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, repo := range s.started {
		err = errors.Join(err, repo.Do(ctx, "ui", "--stop"))
	}
	clear(s.started)
	return err
}
