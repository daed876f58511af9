package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// A search for earlier versions goes no further back than this many commits that touch the files.
	commitsSearched = 500
	// Windows limits a command line, so paths are passed this many at a time.
	pathsPerCommand = 100
)

// EarlierVersions shows visit the contents that each file has had, newest first and at most limit
// of them: as it is staged, then as it was committed on this branch. When visit returns true, that
// file's older versions are passed over.
func (r Repo) EarlierVersions(ctx context.Context, paths []string, limit int, visit func(path string, content []byte) bool) error {
	for some := range slices.Chunk(paths, pathsPerCommand) {
		versions, err := r.blobsOf(ctx, some)
		if err != nil {
			return err
		}
		for age := 0; age < limit && len(some) > 0; age++ {
			some = slices.DeleteFunc(slices.Clone(some), func(path string) bool { return age >= len(versions[path]) })
			ids := make([]string, len(some))
			for i, path := range some {
				ids[i] = versions[path][age]
			}
			contents, err := r.Blobs(ctx, ids)
			if err != nil {
				return err
			}
			some = slices.DeleteFunc(some, func(path string) bool { return visit(path, contents[versions[path][age]]) })
		}
	}
	return nil
}

// blobsOf lists the ids of each file's versions, newest first.
func (r Repo) blobsOf(ctx context.Context, paths []string) (map[string][]string, error) {
	versions := map[string][]string{}
	add := func(path, id string) {
		if strings.Trim(id, "0") != "" && !slices.Contains(versions[path], id) {
			versions[path] = append(versions[path], id)
		}
	}
	staged, err := r.List(ctx, append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	for _, line := range staged {
		facts, path, _ := strings.Cut(line, "\t")
		add(path, strings.Fields(facts)[1])
	}
	log := []string{
		"log", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--format=", "-m",
		"--max-count=" + strconv.Itoa(commitsSearched), "--ignore-missing", "HEAD", "--",
	}
	changes, err := r.List(ctx, append(log, paths...)...)
	// Each change is ":mode mode before after status", and then its path.
	for change := range slices.Chunk(changes, 2) {
		if facts := strings.Fields(change[0]); len(change) == 2 && len(facts) == 5 {
			add(change[1], facts[3])
			add(change[1], facts[2])
		}
	}
	return versions, err
}

// Blobs reads stored files by their ids, with one process. One that Git lacks is left out.
func (r Repo) Blobs(ctx context.Context, ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	if len(ids) == 0 {
		return contents, nil
	}
	out, err := r.Feed(ctx, []byte(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch")
	for len(out) > 0 {
		var heading []byte
		heading, out, _ = bytes.Cut(out, []byte("\n"))
		var id, kind string
		var size int
		if _, missing := fmt.Sscan(string(heading), &id, &kind, &size); missing == nil && size < len(out) {
			contents[id], out = out[:size], out[size+1:]
		}
	}
	return contents, err
}

// Branch returns the branch that HEAD is on, or "" when it is on none.
func (r Repo) Branch(ctx context.Context) (string, error) {
	out, err := r.Run(ctx, "branch", "--show-current")
	return strings.TrimSpace(string(out)), err
}
