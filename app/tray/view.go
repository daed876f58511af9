package tray

import (
	"embed"
	"strings"
	"unicode"
)

//go:embed icons/*.png
var icons embed.FS

// look names a picture in the icons folder. Each has a shape of its own, not just a colour.
type look string

const (
	lookCalm    look = "calm"
	lookPaused  look = "paused"
	lookDrifted look = "drifted"
	lookReview  look = "review"
	lookProblem look = "problem"
)

func (l look) png() []byte {
	picture, _ := icons.ReadFile("icons/" + string(l) + ".png")
	return picture
}

// view is all that the tray shows. systray can neither remove nor reorder items, so every view
// has the same items in the same places, and hides those that it does not need.
type view struct {
	look    look
	tooltip string
	items   []item
}

// item is hidden without a label, and greyed out with neither a click nor children.
type item struct {
	label     string
	click     func()
	children  []item
	separator bool
}

func (i item) enabled() bool { return i.click != nil || i.children != nil }

func (i item) onlyIf(shown bool) item {
	if shown {
		return i
	}
	return item{}
}

// oneLine makes a user's text fit a menu, with nothing in it that breaks or reorders the line.
func oneLine(text string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
