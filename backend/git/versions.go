package git

import (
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

// EachVersion shows visit the files of one commit after another, by name, without those that the
// commit lacks or that are not on this computer. Their bytes are good only until visit returns.
func (r Repo) EachVersion(ctx context.Context, commits, files []string, visit func(position int, contents map[string][]byte)) error {
	var names []string
	for _, commit := range commits {
		for _, file := range files {
			names = append(names, commit+":"+file)
		}
	}
	return r.eachGroup(ctx, names, len(files), func(position int, contents [][]byte) {
		byName := map[string][]byte{}
		for i, content := range contents {
			if content != nil {
				byName[files[i]] = content
			}
		}
		visit(position, byName)
	})
}

// EarlierVersions shows visit the contents that each file has had, newest first and at most limit
// of them: as it is staged, then as it was committed on this branch. When visit returns true, that
// file's older versions are passed over.
func (r Repo) EarlierVersions(ctx context.Context, paths []string, limit int, visit func(path string, content []byte) bool) error {
	// The version with ids[i] is one of the file owners[i].
	var ids, owners []string
	for some := range slices.Chunk(paths, pathsPerCommand) {
		versions, err := r.blobsOf(ctx, some)
		if err != nil {
			return err
		}
		for _, path := range some {
			count := min(limit, len(versions[path]))
			ids = append(ids, versions[path][:count]...)
			owners = append(owners, slices.Repeat([]string{path}, count)...)
		}
	}
	isFound := map[string]bool{}
	return r.eachGroup(ctx, ids, 1, func(i int, contents [][]byte) {
		path, content := owners[i], contents[0]
		if content != nil && !isFound[path] {
			isFound[path] = visit(path, content)
		}
	})
}

// blobsOf lists the ids of each file's versions, newest first.
func (r Repo) blobsOf(ctx context.Context, paths []string) (map[string][]string, error) {
	versions := map[string][]string{}
	add := func(path, id string) {
		if strings.Trim(id, "0") != "" && !slices.Contains(versions[path], id) {
			versions[path] = append(versions[path], id)
		}
	}
	staged, err := r.Staged(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, file := range staged {
		add(file.Path, file.Blob)
	}
	log := offline(
		"log", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--format=", "-m",
		"--max-count="+strconv.Itoa(commitsSearched), "--ignore-missing", "HEAD", "--",
	)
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

// CommitWith finds a commit that holds all these versions, or returns "". Git does not always name
// the other side of a conflict: it does not after a squash, or for a stash.
func (r Repo) CommitWith(ctx context.Context, versions []Staged) (string, error) {
	local, release, err := r.localObjects(ctx)
	if err != nil {
		return "", err
	}
	defer release()

	named := offline("rev-list", "--no-walk=unsorted", "--ignore-missing",
		"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^", "refs/stash", "--")
	// The reflogs hold the older stashes. Only a commit that changed one of the files can be the first with them.
	searched := offline("rev-list", "--all", "--reflog", "--full-history", fmt.Sprint("--max-count=", commitsSearched), "--")
	for _, version := range versions {
		searched = append(searched, version.Path)
	}
	for _, listing := range [][]string{named, searched} {
		commits, err := r.line(ctx, listing...)
		if err != nil {
			return "", err
		}
		found, err := local.firstWith(ctx, strings.Fields(commits), versions)
		if found != "" || err != nil {
			return found, err
		}
	}
	return "", nil
}

func (r Repo) firstWith(ctx context.Context, commits []string, versions []Staged) (string, error) {
	var questions strings.Builder
	for _, commit := range commits {
		questions.WriteString(commit + "\n")
		for _, version := range versions {
			questions.WriteString(commit + ":" + version.Path + "\n")
		}
	}
	out, err := r.Feed(ctx, []byte(questions.String()), "cat-file", "--batch-check=%(objectname)")
	isBlobOf := func(answer string, version Staged) bool { return answer == version.Blob }
	for answers := range slices.Chunk(strings.Split(string(out), "\n"), 1+len(versions)) {
		if slices.EqualFunc(answers[1:], versions, isBlobOf) {
			return answers[0], err
		}
	}
	return "", err
}
