package git

import (
	"context"
	"time"
)

// Renames gives the new name of each file that a commit of this branch has renamed since a time.
// Of two renames from one name, the later counts.
func (r Repo) Renames(ctx context.Context, since time.Time) (map[string]string, error) {
	words, err := r.List(ctx, offline(
		"log", "-z", "--reverse", "--no-show-signature", "--format=", "--name-status", "--find-renames", "--diff-filter=R",
		"--since="+since.UTC().Format(time.RFC3339),
	)...)
	renames := map[string]string{}
	// Each rename is its score, the old name and the new one.
	for ; len(words) >= 3; words = words[3:] {
		renames[words[1]] = words[2]
	}
	return renames, err
}
