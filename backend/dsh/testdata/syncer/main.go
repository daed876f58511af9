// Command syncer attaches or detaches projects and syncs, for tests that kill it or run many at once.
//
//	syncer SELF AOCI [+slug|-slug]...
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/dsh"
	"aocitray/backend/store"
)

func main() {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	s := store.Open(store.DefaultDir())
	m := dsh.New(s, func() string { return os.Args[2] })
	m.Self = os.Args[1]
	sync := func(err error) {
		report, syncErr := m.Sync(context.Background())
		if err != nil || syncErr != nil || len(report.Problems) > 0 {
			fmt.Fprintln(os.Stderr, err, syncErr, report.Problems)
			os.Exit(3)
		}
	}
	if len(os.Args) == 3 {
		sync(nil)
	}
	for _, step := range os.Args[3:] {
		sync(s.Projects.Update(func(projects *store.Projects) {
			slug := step[1:]
			projects.Items = slices.DeleteFunc(projects.Items, func(p store.Project) bool { return p.Slug == slug })
			if step[0] == '+' {
				projects.Items = append(projects.Items, store.Project{
					Slug: slug, Root: filepath.Join(s.Dir, slug), Entry: store.EntryDirect, Profiles: []string{"web"},
				})
			}
		}))
	}
}
