package memory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// Dialect stands for an index's language and tag dictionary. An entry is good only in its own.
type Dialect string

// NewDialect takes the text of the meta volume.
func NewDialect(locale, meta string) Dialect {
	// The lines before the dictionaries are aoci's own, and change with its releases.
	if _, dictionaries, found := strings.Cut(meta, "#[Tag dictionary"); found {
		meta = dictionaries
	}
	words := strings.Fields(strings.TrimPrefix(meta, "\ufeff"))
	return Dialect(shortHash(cmp.Or(locale, "en-US") + " " + strings.Join(words, " ")))
}

// DialectOf returns the dialect that a version is written in.
func DialectOf(version index.Version) Dialect {
	return NewDialect(version.Locale(), string(version[aoci.MetaFile]))
}

func shortHash(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// namesOf returns the names under which a repository's records are kept. New ones go under the last.
//
// Clones and work trees know each other by their first commit. A folder keeps the first such name
// that it gets, so that no change to its history can lose its drafts. Until it has a commit, it
// goes by its path.
func namesOf(ctx context.Context, s *store.Store, root string) ([]string, error) {
	own := index.Key(root)
	note := s.Path(store.MemoryFolder, own+".name")
	if shared, _ := atomicfile.Read(note); len(shared) == len(shortHash("")) {
		return []string{own, string(shared)}, nil
	}
	first, err := git.Repo{Root: root}.FirstCommit(ctx)
	if err != nil || first == "" {
		// A folder may be previewed before Git tracks it.
		return []string{own}, ctx.Err()
	}
	shared := shortHash(first)
	return []string{own, shared}, atomicfile.Write(note, []byte(shared), 0o600)
}
