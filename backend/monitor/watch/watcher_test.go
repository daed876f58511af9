package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

type watched struct {
	*Watcher
	t     *testing.T
	root  string
	since time.Time
}

func start(t *testing.T, wrap func(source) source) *watched {
	machinetest.Isolate(t)
	files := gittest.Sample()
	files[".gitignore"], files["node_modules/x/y.js"], files["logs/a.log"] = "node_modules/\n*.log\n", "", ""
	files[".aoci/.gitignore"] = "*\n"
	listed := make(chan bool, 1)
	w := &watched{t: t, root: gittest.New(t, "项目 one", files), Watcher: New(func() {
		select {
		case listed <- true:
		default:
		}
	})}
	if wrap != nil {
		w.source = wrap(newSource(w.dispatch))
	}
	w.checked()
	w.Watch(map[string]time.Time{w.root: w.since})
	t.Cleanup(w.Close)
	<-listed
	return w
}

// checked is a check beginning. The pause outlasts the coarse clock that dates files.
func (w *watched) checked() {
	w.since = time.Now()
	time.Sleep(30 * time.Millisecond)
}

// overflow does what a source does when it has lost events.
func (w *watched) overflow() { w.dispatch(event{path: w.root}) }

func (w *watched) write(names ...string) {
	for _, name := range names {
		gittest.Write(w.t, w.root, name, time.Now().String())
	}
}

func (w *watched) counts(edits int) {
	w.t.Helper()
	require.EventuallyWithT(w.t, func(t *assert.CollectT) {
		assert.Equal(t, edits, w.Activity(w.root, w.since).Edits)
	}, time.Minute, 20*time.Millisecond)
}

func (w *watched) wakes() {
	w.t.Helper()
	require.Eventually(w.t, func() bool { return w.Activity(w.root, w.since).Last.After(w.since) }, time.Minute, 20*time.Millisecond)
}

func TestEditsAreCountedOncePerFileUntilTheNextCheck(t *testing.T) {
	w := start(t, nil)
	w.write("src/a.go", "src/a.go", "new/deep/er/c.go", "logs/notes.txt")
	require.NoError(t, os.Remove(filepath.Join(w.root, "README.md")))
	w.counts(4)
	w.write("new/deep/er/d.go", "src/a.go~")
	w.counts(6)
	require.NoError(t, os.Remove(filepath.Join(w.root, "src/a.go~")))
	w.counts(5)
	w.checked()
	w.counts(0)
}

func TestIgnoredFilesAndAocisLedgerWakeNothing(t *testing.T) {
	w := start(t, nil)
	w.write("node_modules/x/y.js", "node_modules/z/z.js", "debug.log", "logs/a.log", ".aoci/ledger.jsonl", ".git/FETCH_HEAD")
	assert.Never(t, func() bool { return w.Activity(w.root, w.since) != Activity{} }, 4*gatherFor, 20*time.Millisecond)

	w.write(".aoci/baseline.json", "aoci.code.txt", store.TeamNotesFolder+"/note.json")
	w.wakes()
	assert.Zero(t, w.Activity(w.root, w.since).Edits, "the index and team notes are worth a check, but are no edit")
}

func TestItFollowsRenamedFoldersBranchesAndIgnoreRules(t *testing.T) {
	w := start(t, nil)
	w.write("src/inner/c.go")
	w.counts(1)
	gittest.Commit(t, w.root, "More")
	gittest.Git(t, w.root, "switch", "-q", "-c", "other")
	gittest.Git(t, w.root, "mv", "src", "lib")
	gittest.Commit(t, w.root, "Move")
	for _, step := range []struct{ branch, file string }{{"other", "lib/inner/c.go"}, {"main", "src/inner/c.go"}} {
		gittest.Git(t, w.root, "switch", "-q", "--discard-changes", step.branch)
		time.Sleep(4 * gatherFor)
		w.checked()
		w.write(step.file)
		w.counts(1)
	}

	gittest.Write(t, w.root, ".gitignore", "*.log\n")
	w.counts(2)
	w.write("node_modules/x/y.js")
	w.counts(3)
}

func TestABurstAndAnOverflowLoseNothing(t *testing.T) {
	w, files := start(t, nil), 2*maxPending
	if machinetest.Real() {
		files = 50_000
	}
	for i := range files {
		w.write(fmt.Sprintf("src/%d.go", i))
	}
	w.counts(files)

	deaf := start(t, func(s source) source { return deafSource{source: s} })
	deaf.write("src/a.go")
	deaf.overflow()
	deaf.counts(1)
}

// deafSource reports nothing, and may say so.
type deafSource struct {
	source
	refusal error
}

func (s deafSource) cover(string) (func(), error) { return func() {}, s.refusal }

func (deafSource) needsFolders() bool { return false }

// slowSource makes each listing take a while, and counts them.
type slowSource struct {
	deafSource
	listings *atomic.Int64
}

func (s slowSource) cover(string) (func(), error) {
	s.listings.Add(1)
	time.Sleep(gatherFor)
	return func() {}, nil
}

func TestAStormOfOverflowsIsNotListedBackToBack(t *testing.T) {
	var listings atomic.Int64
	began := time.Now()
	w := start(t, func(s source) source { return slowSource{deafSource{source: s}, &listings} })
	for ; listings.Load() < 3; time.Sleep(10 * time.Millisecond) {
		w.overflow()
	}
	assert.GreaterOrEqual(t, time.Since(began), 2*(1+relistRestFactor)*gatherFor)
}

func pollQuickly(t *testing.T) {
	usual := pollEvery
	pollEvery = 20 * time.Millisecond
	t.Cleanup(func() { pollEvery = usual })
}

func TestItPollsWhereItCannotWatch(t *testing.T) {
	pollQuickly(t)
	w := start(t, func(s source) source { return deafSource{source: s, refusal: errors.ErrUnsupported} })
	require.NoError(t, os.Remove(filepath.Join(w.root, "src/b.go")))
	w.wakes()
	w.write("src/a.go")
	w.counts(1)
}

func TestAFolderThatGoesAndComesBackIsWatchedAgain(t *testing.T) {
	pollQuickly(t)
	w := start(t, nil)
	require.NoError(t, os.Rename(w.root, w.root+".away"))
	w.wakes()
	time.Sleep(4 * gatherFor)
	w.checked()
	require.NoError(t, os.Rename(w.root+".away", w.root))
	w.wakes()
	w.write("src/a.go")
	w.counts(1)
}

// awaitWatching returns once an edit of the file is counted as it happens.
func (w *watched) awaitWatching(root, name string) {
	w.t.Helper()
	require.Eventually(w.t, func() bool {
		w.checked()
		gittest.Write(w.t, root, name, time.Now().String())
		time.Sleep(3 * gatherFor)
		return w.Activity(root, w.since).Edits == 1
	}, time.Minute, time.Millisecond)
}

func TestAFolderThatIsDeletedAndMadeAgainAtOnceIsWatched(t *testing.T) {
	w := start(t, nil)
	require.NoError(t, os.RemoveAll(filepath.Join(w.root, "src")))
	require.NoError(t, os.Mkdir(filepath.Join(w.root, "src"), 0o755))
	w.wakes()
	w.awaitWatching(w.root, "src/a.go")
}

func TestAProjectInsideAnotherStaysWatched(t *testing.T) {
	w := start(t, nil)
	inner := filepath.Join(w.root, "inner")
	gittest.Git(t, w.root, "worktree", "add", "-q", inner)
	w.Watch(map[string]time.Time{w.root: w.since, inner: w.since})
	w.awaitWatching(inner, "src/a.go")
	w.write("new/folder.go")
	w.awaitWatching(w.root, "new/folder.go")
	w.awaitWatching(inner, "src/a.go")
}

// Windows reports all that happens on a drive, and a folder whenever its contents change.
func TestEventsOfNestedRepositoriesAndOfFoldersWakeNothing(t *testing.T) {
	w := start(t, func(s source) source { return deafSource{source: s} })
	gittest.Git(t, w.root, "worktree", "add", "-q", "nested")
	w.write("src/a.go")
	w.overflow()
	w.counts(1)
	w.turn <- struct{}{} // The listing has ended.
	w.checked()
	<-w.turn
	w.dispatch(event{path: filepath.Join(w.root, "nested", "README.md"), modified: true})
	w.dispatch(event{path: filepath.Join(w.root, "logs"), modified: true})
	assert.Never(t, func() bool { return w.Activity(w.root, w.since).Last.After(w.since) }, 4*gatherFor, 20*time.Millisecond)
}

func TestAProjectBehindALinkGetsTheEventsOfItsRealPlace(t *testing.T) {
	w := start(t, func(s source) source { return deafSource{source: s} })
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink(w.root, link) != nil {
		t.Skip("links need a privilege on Windows")
	}
	w.Watch(map[string]time.Time{w.root: w.since, link: w.since})
	// The file's date is old, so only the event can tell of it.
	require.Eventually(t, func() bool {
		w.dispatch(event{path: filepath.Join(w.root, "README.md")})
		return w.Activity(link, w.since).Edits == 1
	}, time.Minute, 20*time.Millisecond)
	w.counts(1)
}

// hungSource never answers for one repository, until the test ends.
type hungSource struct {
	source
	root    string
	reached chan<- struct{}
	ended   <-chan struct{}
}

func (s hungSource) cover(root string) (func(), error) {
	if root == s.root {
		s.reached <- struct{}{}
		<-s.ended
	}
	return s.source.cover(root)
}

func TestAHungDriveHoldsUpNeitherOtherProjectsNorClosing(t *testing.T) {
	usualTurn, usualPatience := longestTurn, closePatience
	longestTurn, closePatience = gatherFor, gatherFor
	t.Cleanup(func() { longestTurn, closePatience = usualTurn, usualPatience })
	hung := gittest.New(t, "hung", gittest.Sample())
	reached := make(chan struct{})
	w := start(t, func(s source) source { return hungSource{s, hung, reached, t.Context().Done()} })
	w.Watch(map[string]time.Time{w.root: w.since, hung: w.since})
	<-reached

	w.write("new/folder.go") // Only a new listing finds this.
	w.counts(1)
	w.Close()
}

func TestWhatWasDeletedOrRenamedWhileWeWereNotRunningIsNoticed(t *testing.T) {
	for name, command := range map[string][]string{
		"nothing":                       {"status"},
		"a deleted file":                {"rm", "-q", "src/b.go"},
		"a renamed file":                {"mv", "src/b.go", "src/c.go"},
		"a deleted folder":              {"rm", "-q", "-r", "src"},
		"a folder with a log file left": {"rm", "-q", "logs/notes.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, nil)
			w.Watch(nil)
			w.write("logs/notes.txt")
			gittest.Commit(t, w.root, "Notes")
			w.checked()
			gittest.Git(t, w.root, command...)

			restarted := newTree(w.Watcher, w.root, w.since, nil)
			defer restarted.leave()
			require.NoError(t, restarted.relist(t.Context()))
			assert.Equal(t, name != "nothing", restarted.edits.since(w.since).Last.After(w.since))
		})
	}
}

func TestARenamedParentFolderIsNoticed(t *testing.T) {
	pollQuickly(t)
	w := start(t, nil)
	parent := filepath.Dir(w.root)
	require.NoError(t, os.Rename(parent, parent+".away"))
	w.wakes()
}

func TestACommitIsNoticedButIsNoEdit(t *testing.T) {
	w := start(t, nil)
	gittest.Commit(t, w.root, "By hand")
	require.Eventually(t, func() bool { return w.Activity(w.root, w.since).Git.After(w.since) }, pollEvery/2, 20*time.Millisecond)
	assert.Zero(t, w.Activity(w.root, w.since).Last)
}

func TestEditsCountAgainOnceAClockThatWasAheadIsCorrected(t *testing.T) {
	ahead := time.Now().Add(8 * time.Hour)
	counted := edits{from: ahead, git: ahead, byPath: map[string]edit{}}
	counted.note("early.go", edit{at: ahead.Add(time.Minute)}, true)

	checked := time.Now().Add(-time.Minute)
	assert.Equal(t, Activity{}, counted.since(checked))
	edited := checked.Add(time.Second)
	counted.note("late.go", edit{at: edited}, true)
	counted.touchGit(edited)
	assert.Equal(t, Activity{Edits: 1, Last: edited, Git: edited}, counted.since(checked))
}
