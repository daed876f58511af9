package project

import (
	"context"
	"errors"
	"net/url"
	"sync"

	"aocitray/backend/aoci"
	"aocitray/backend/download/proxy"
	"aocitray/backend/fault"
	"aocitray/backend/platform/version"
	"aocitray/backend/store"
)

const firstWithPanel = "0.1.0-rc9"

// panels remembers the panels that this process started, and not those it found running.
type panels struct {
	mu      sync.Mutex
	started map[string]aoci.Repo
}

// HasPanel reports whether an aoci has a web panel of its own.
func HasPanel(program aoci.Program) bool {
	return program.Version != "" && version.Compare(program.Version, firstWithPanel) >= 0
}

// OpenPanel starts aoci's panel for a project, and has open show it as a page of its own: it
// refuses frames. Its link holds a token, so it goes to open and nowhere else.
func (s *Service) OpenPanel(ctx context.Context, p store.Project, open func(link string) error) error {
	repo, err := s.aociIn(ctx, p.Root)
	if err != nil {
		return err
	}
	if !HasPanel(repo.Program) {
		return fault.New("panel_absent")
	}
	var panel struct {
		URL    string `json:"url"`
		Reused bool   `json:"reused"`
	}
	s.panels.mu.Lock()
	defer s.panels.mu.Unlock()
	if err := repo.Report(ctx, &panel, "ui", "--detach"); err != nil {
		// What aoci printed may hold the link.
		return fault.New("panel_failed")
	}
	if !panel.Reused {
		s.panels.started[p.Root] = repo
	}
	link, err := url.Parse(panel.URL)
	if err != nil || link.Scheme != "http" || !proxy.IsLoopback(link) || open(panel.URL) != nil {
		return fault.New("panel_failed")
	}
	return nil
}

// StopPanels stops the panels that OpenPanel started.
func (s *Service) StopPanels(ctx context.Context) (err error) {
	s.panels.mu.Lock()
	defer s.panels.mu.Unlock()
	for _, repo := range s.panels.started {
		err = errors.Join(err, repo.Do(ctx, "ui", "--stop"))
	}
	clear(s.panels.started)
	return err
}
