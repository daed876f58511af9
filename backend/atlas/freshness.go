package atlas

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/digest"
	"aocitray/backend/platform/parallel"
	"aocitray/backend/platform/paths"
	"aocitray/backend/source"
	"aocitray/backend/state"
)

// Freshness says whether a file or table is still what its entry was written for.
type Freshness string

const (
	// Fresh is the same content. Line ends count only where aoci's configuration says so.
	Fresh Freshness = "fresh"
	// Changed is other content.
	Changed Freshness = "changed"
	// Removed no longer exists.
	Removed Freshness = "removed"
	// Unknown could not be compared: it cannot be read, or there is no record to compare it with.
	Unknown Freshness = "unknown"
)

// disk compares the project as it is now with what the index has on record.
type disk struct {
	*contents
	lineEndsCount bool
	// described and saved hold each table's hash: when its entry was written, and as last read.
	described map[string]string
	saved     map[string]map[string]string
	// hidden lists, sorted, the files that a sparse checkout keeps off the disk. Git is asked only if need be.
	hidden func() []string
}

func newDisk(ctx context.Context, c *contents) *disk {
	// A configuration that cannot be read leaves aoci's default.
	config, _ := c.files.Config()
	return &disk{
		contents:      c,
		lineEndsCount: config.LineEndingTolerance != nil && !*config.LineEndingTolerance,
		hidden: sync.OnceValue(func() []string {
			// If Git cannot say, the disk has to do.
			names, _ := git.Repo{Root: c.root}.Hidden(ctx)
			return names
		}),
	}
}

// freshness gives that of each entry, in their order.
func (d *disk) freshness(ctx context.Context, entries []index.Entry) []Freshness {
	all := make([]Freshness, len(entries))
	parallel.For(len(all), func(_, i int) {
		name := entries[i].Path
		if !state.IsTable(name) && ctx.Err() == nil {
			all[i] = d.ofFile(name)
		}
	})
	for i, entry := range entries {
		if state.IsTable(entry.Path) {
			all[i] = d.ofTable(entry.Path)
		}
	}
	return all
}

func (d *disk) ofFile(name string) Freshness {
	info, err := d.stat(name)
	if isAbsence(err) && !d.isHidden(name) {
		return Removed
	}
	recorded, isRecorded := d.baseline[name]
	if err != nil || !paths.IsFile(info) || !isRecorded {
		return Unknown
	}
	hash, err := digest.File(d.files.Path(name))
	switch {
	case err != nil:
		return Unknown
	case hash == recorded.SHA256:
		return Fresh
	case d.lineEndsCount || info.Size() > source.MaxSize:
		return Changed
	case index.ContentOf(d.files.Bytes(name)) == recorded.Content():
		return Fresh
	}
	return Changed
}

// stat looks at nothing outside the project, whatever an entry names.
func (d *disk) stat(name string) (fs.FileInfo, error) {
	if !filepath.IsLocal(name) {
		return nil, fs.ErrInvalid
	}
	return os.Lstat(d.files.Path(name))
}

// isAbsence is also true where a file now stands in the place of a folder above.
func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (d *disk) isHidden(name string) bool {
	_, found := slices.BinarySearch(d.hidden(), name)
	return found
}

// ofTable goes by the schema that was last accepted. It connects to no database.
func (d *disk) ofTable(name string) Freshness {
	if d.saved == nil {
		d.saved = map[string]map[string]string{}
		d.described = d.files.DescribedTables()
	}
	database, _, _ := aoci.TableRef(name).Parts()
	if d.saved[database] == nil {
		d.saved[database] = d.files.SavedTables(database)
	}
	now, then := d.saved[database][name], d.described[name]
	switch {
	case len(d.saved[database]) == 0:
		return Unknown
	case now == "":
		return Removed
	case then == "":
		return Unknown
	case now != then:
		return Changed
	}
	return Fresh
}
