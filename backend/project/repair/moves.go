package repair

import (
	"cmp"
	"path"

	"aocitray/backend/index"
	"aocitray/backend/state"
)

// moves follows the entries of files that have left their path since the ancestor of a conflict.
// One side may have had such an entry rewritten while the other took it along to a new folder.
type moves struct {
	ancestor map[string]index.Described
	// rewrites has each of those entries, with what a side rewrote it to, or "".
	rewrites map[movable]string
}

// movable is what stays the same when an entry is reused in another folder.
type movable struct{ name, content, text string }

func movableOf(described index.Described) movable {
	return movable{path.Base(described.Path), described.Content, described.Text}
}

func movesSince(ancestor map[string]index.Described, files index.Files, versions ...map[string]index.Described) moves {
	rewrites := map[movable]string{}
	for file, old := range ancestor {
		if state.IsTable(file) || files.Has(file) {
			continue
		}
		rewritten := rewrites[movableOf(old)]
		for _, version := range versions {
			if now := version[file]; now.Content == old.Content && now.Text != old.Text {
				rewritten = now.Text
			}
		}
		rewrites[movableOf(old)] = rewritten
	}
	return moves{ancestor: ancestor, rewrites: rewrites}
}

// isReused reports whether an entry is the ancestor's, at a new path. A twin that stayed is not.
func (m moves) isReused(described index.Described) bool {
	_, wasHere := m.ancestor[described.Path]
	_, hasLeft := m.rewrites[movableOf(described)]
	return hasLeft && !wasHere
}

// latestText returns the entry's text, or the rewrite that it got at its old path.
func (m moves) latestText(described index.Described) string {
	if !m.isReused(described) {
		return described.Text
	}
	return cmp.Or(m.rewrites[movableOf(described)], described.Text)
}
