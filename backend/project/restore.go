package project

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

const commitsOffered = 8

// VersionSource says where a saved version of the index is kept.
type VersionSource string

// The places that a version can come from.
const (
	FromBackup VersionSource = "backup"
	FromGit    VersionSource = "git"
	// FromReplaced is what an earlier restore replaced. It may itself be damaged.
	FromReplaced VersionSource = "replaced"
)

// Version is a saved index with its baseline, and what restoring it would do.
type Version struct {
	Source VersionSource `json:"source"`
	ID     string        `json:"id"`
	At     time.Time     `json:"at"`
	// Subject is the commit's, for a version in Git.
	Subject string `json:"subject,omitempty"`
	Entries int    `json:"entries"`
	// Replaces lists the files that would change.
	Replaces []string `json:"replaces"`
}

// Versions lists what the index can be restored to, newest first.
func (s *Service) Versions(ctx context.Context, p store.Project) ([]Version, error) {
	current, err := disk{p.Root}.index()
	if err != nil {
		return nil, err
	}
	candidates := commitsOfIndex(ctx, git.Repo{Root: p.Root})
	for source, sh := range map[VersionSource]shelf{FromBackup: s.soundShelf(p.Root), FromReplaced: s.replacedShelf(p.Root)} {
		for _, b := range sh.list() {
			candidates = append(candidates, Version{Source: source, ID: b.name, At: b.at})
		}
	}
	versions := []Version{}
	for _, version := range candidates {
		index, err := s.openVersion(ctx, p, version.Source, version.ID)
		if err != nil {
			continue
		}
		version.Entries, version.Replaces = countEntries(index[aoci.CodeFile]), differing(current, index)
		if len(version.Replaces) > 0 {
			versions = append(versions, version)
		}
	}
	slices.SortStableFunc(versions, func(a, b Version) int { return b.At.Compare(a.At) })
	return versions, ctx.Err()
}

// Restore puts back every file of one version. What it replaces is kept, so it can be undone.
// If it is interrupted, the next check finds the files out of step and offers it again.
func (s *Service) Restore(ctx context.Context, p store.Project, source VersionSource, id string) (state.Status, error) {
	return s.mend(ctx, p, func(aoci.Repo) error {
		index, err := s.openVersion(ctx, p, source, id)
		if err != nil {
			return err
		}
		d := disk{p.Root}
		current, err := d.index()
		if err != nil {
			return err
		}
		if err := d.refuseLinks(); err != nil {
			return err
		}
		if err := s.replacedShelf(p.Root).put(current); err != nil {
			return err
		}
		for _, name := range differing(current, index) {
			if data, wanted := index[name]; wanted {
				err = d.write(name, data)
			} else {
				err = d.remove(name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func differing(a, b savedIndex) []string {
	return slices.DeleteFunc(aoci.IndexFiles(), func(name string) bool {
		_, inA := a[name]
		_, inB := b[name]
		return inA == inB && bytes.Equal(a[name], b[name])
	})
}

func (s *Service) openVersion(ctx context.Context, p store.Project, source VersionSource, id string) (index savedIndex, err error) {
	switch source {
	case FromBackup:
		index, err = s.soundShelf(p.Root).open(id)
	case FromReplaced:
		index, err = s.replacedShelf(p.Root).open(id)
	case FromGit:
		index, err = indexAtCommit(ctx, git.Repo{Root: p.Root}, id)
	}
	// An index without its baseline would hide drift.
	if err != nil || index[aoci.CodeFile] == nil || index[aoci.BaselineFile] == nil {
		return nil, fault.Wrap(err, "version_unusable")
	}
	return index, nil
}

// commitsOfIndex looks on every branch, because this one may be older than the index.
func commitsOfIndex(ctx context.Context, repo git.Repo) []Version {
	records, _ := repo.List(ctx, "log", "-z", "--all", "--no-show-signature", fmt.Sprint("-n", commitsOffered), "--format=%H %ct %s",
		"--", aoci.CodeFile, aoci.BaselineFile, aoci.ConfigFile)
	var versions []Version
	for _, record := range records {
		if fields := strings.SplitN(record, " ", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			versions = append(versions, Version{Source: FromGit, ID: fields[0], At: time.Unix(seconds, 0), Subject: fields[2]})
		}
	}
	return versions
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

func indexAtCommit(ctx context.Context, repo git.Repo, commit string) (savedIndex, error) {
	if !commitID.MatchString(commit) {
		return nil, fs.ErrInvalid
	}
	names, err := repo.List(ctx, append([]string{"ls-tree", "-z", "-r", "--name-only", commit, "--"}, aoci.IndexFiles()...)...)
	if err != nil {
		return nil, err
	}
	return readIndex(func(name string) ([]byte, error) {
		if !slices.Contains(names, name) {
			return nil, fs.ErrNotExist
		}
		return repo.Run(ctx, "cat-file", "blob", commit+":"+name)
	})
}
