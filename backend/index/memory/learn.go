package memory

import (
	"context"
	"errors"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/lists"
)

// bookmark says what has been read of one clone, so that only what is new is read next time.
type bookmark struct {
	Clone string `json:"clone"`
	// Tips are commits that have been read with all their history.
	Tips    []string `json:"whole_tips"`
	Backups []string `json:"backups"`
}

// lesson gathers the lines that one round of learning adds.
type lesson struct {
	*Memory
	lines []line
	// versionsRead counts the versions that came from Git.
	versionsRead int
}

// Learn reads the indexes that it has not read before: in the commits of every ref, in backups,
// and in the work tree. It learns from the others even if one of them fails.
func (m *Memory) Learn(ctx context.Context, gate *index.Gate) error {
	_, err := m.learn(ctx, gate)
	return err
}

func (m *Memory) learn(ctx context.Context, gate *index.Gate) (*lesson, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := &lesson{Memory: m}
	before := m.bookmarks[index.Key(m.root)]
	// Git comes first, because it knows best when an entry was written.
	tips, gitErr := l.fromGit(ctx)
	if gitErr != nil {
		tips = before.Tips
	}
	backups := l.fromBackups(before.Backups, gate.Backups(m.root), gate.Replaced(m.root))
	version, treeErr := index.At(m.root).Version()
	l.fromVersion(version, time.Now())

	if !slices.Equal(tips, before.Tips) || !slices.Equal(backups, before.Backups) {
		mark := bookmark{Clone: index.Key(m.root), Tips: tips, Backups: backups}
		m.bookmarks[mark.Clone] = mark
		l.lines = append(l.lines, line{Bookmark: &mark})
	}
	return l, errors.Join(gitErr, treeErr, m.write(l.lines))
}

// LearnVersion learns from one version of the index, if that is in the memory's dialect.
func (m *Memory) LearnVersion(version index.Version) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := &lesson{Memory: m}
	l.fromVersion(version, time.Now())
	return m.write(l.lines)
}

func (l *lesson) fromVersion(version index.Version, at time.Time) {
	if DialectOf(version) != l.dialect {
		return
	}
	for _, described := range version.Described() {
		l.note(described, at)
	}
}

// fromBackups returns the names of those that have now been read.
func (l *lesson) fromBackups(readBefore []string, shelves ...index.Shelf) (read []string) {
	for _, shelf := range shelves {
		for _, backup := range slices.Backward(shelf.List()) {
			if !slices.Contains(readBefore, backup.Name) {
				version, err := shelf.Open(backup.Name)
				if err != nil {
					continue
				}
				l.fromVersion(version, backup.At)
			}
			read = append(read, backup.Name)
		}
	}
	return read
}

// fromGit returns the tips that have been read with all their history.
func (l *lesson) fromGit(ctx context.Context) ([]string, error) {
	repo := git.Repo{Root: l.root}
	isWhole, err := repo.HasWholeHistory(ctx)
	if err != nil {
		return nil, err
	}
	tips, err := repo.Tips(ctx)
	if err != nil {
		return nil, err
	}
	var known []string
	for _, mark := range l.bookmarks {
		known = append(known, mark.Tips...)
	}
	newTips := lists.Without(tips, known)
	revisions, err := repo.Revisions(ctx, newTips, known, aoci.CodeFile, aoci.DatabaseFile, aoci.BaselineFile)
	if err != nil {
		return nil, err
	}
	if !isWhole {
		// Its tips would hide what it lacks, from other clones and from itself after a fetch.
		tips = l.bookmarks[index.Key(l.root)].Tips
	}
	return tips, l.fromRevisions(ctx, repo, withParents(revisions))
}

// withParents puts each revision right after its parent, so that a series gives just what the revision
// changed. A parent that is added only for that has no time, and nothing is learned from it.
func withParents(revisions []git.Revision) []git.Revision {
	var order []git.Revision
	previous := ""
	for _, revision := range revisions {
		if revision.Parent != previous && revision.Parent != "" {
			order = append(order, git.Revision{ID: revision.Parent})
		}
		order = append(order, revision)
		previous = revision.ID
	}
	return order
}

func (l *lesson) fromRevisions(ctx context.Context, repo git.Repo, revisions []git.Revision) error {
	var commits []string
	for _, revision := range revisions {
		commits = append(commits, revision.ID)
	}
	files := []string{aoci.ConfigFile, aoci.MetaFile, aoci.BaselineFile, aoci.CodeFile, aoci.DatabaseFile}
	series := index.NewSeries()
	return repo.EachVersion(ctx, commits, files, func(position int, version map[string][]byte) {
		l.versionsRead++
		revision := revisions[position]
		if revision.Parent == "" {
			series.Next(nil) // The version that was read before is not this one's parent.
		}
		if DialectOf(version) != l.dialect {
			version = nil
		}
		changes := series.Next(version)
		if revision.At.IsZero() {
			return
		}
		for _, described := range changes {
			l.note(described, revision.At)
		}
	})
}

// note records an entry that an index held at some time, unless that is nothing new.
func (l *lesson) note(seen index.Described, at time.Time) {
	records := l.byContent[seen.Content]
	here := func(entry string) (Record, bool) {
		return newest(records, func(r Record) bool { return r.Path == seen.Path && r.Entry == entry })
	}
	record, isKnown := here(seen.Text)
	replaced, wasRewritten := here(seen.Replaced)
	// A commit may go back to an entry that was retired before the commit was made.
	isRevived := wasRewritten && replaced.At.After(record.At) && !replaced.isSavedAfter(at)
	if isKnown && !isRevived {
		return
	}
	record = firstSighting(records, seen, at)
	if wasRewritten {
		// Commits are dated to the second, and by any machine's clock.
		record.At = after(replaced, at)
	}
	l.add(record)
	l.lines = append(l.lines, line{Record: &record})
}

// isSavedAfter allows for the whole second that a commit's time stands for.
func (r Record) isSavedAfter(commit time.Time) bool { return r.At.After(commit.Add(time.Second)) }

// firstSighting makes the record of an entry that is new at its path.
func firstSighting(others []Record, seen index.Described, at time.Time) Record {
	record := Record{Path: seen.Path, Content: seen.Content, Entry: seen.Text, At: at.UTC()}
	if moved, exists := newest(others, func(r Record) bool { return r.Entry == seen.Text }); exists {
		// An entry does not get younger by moving.
		record.At, record.Shape, record.Diffs = moved.At, moved.Shape, moved.Diffs
	} else if draft, exists := newest(others, func(r Record) bool { return r.Path == seen.Path }); exists {
		// aoci may have tidied our draft as it stored it.
		record.Shape, record.Diffs = draft.Shape, draft.Diffs
	}
	return record
}
