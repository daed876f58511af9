package window

import (
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/options"

	"aocitray/backend/store"
)

// Sizes are in pixels at 100%. The smallest fits a 1366x768 screen at 150%.
const (
	firstWidth, firstHeight = 1080, 720
	minWidth, minHeight     = 640, 420
	// No screen is this large, so the file is damaged.
	maxSide = 16384
)

// memory is what the window keeps from one start to the next.
type memory struct {
	// ExplainedBrowser is true once the person has been told that WebView2 is missing.
	ExplainedBrowser bool `json:"explained_browser"`
	Size             size `json:"size,omitzero"`
}

func memoryIn(s *store.Store) *store.Doc[memory] {
	return store.NewDoc[memory](s, store.WindowFile, nil)
}

type size struct {
	// Width and Height are those of the window when it is not maximised.
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

func (s size) startState() options.WindowStartState {
	if s.Maximised {
		return options.Maximised
	}
	return options.Normal
}

// lastSize is the size at which the window was last closed, or else the first size.
func lastSize(s *store.Store) size {
	remembered, _ := memoryIn(s).Read()
	last := remembered.Size
	if min(last.Width, last.Height) <= 0 || max(last.Width, last.Height) > maxSide {
		last.Width, last.Height = firstWidth, firstHeight
	}
	return last
}

func rememberSize(s *store.Store, now size) {
	err := memoryIn(s).Update(func(m *memory) {
		if now.Maximised {
			now.Width, now.Height = m.Size.Width, m.Size.Height
		}
		m.Size = now
	})
	if err != nil {
		slog.Warn("remembering the window's size", "error", err)
	}
}
