package release_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/self"
	"aocitray/backend/progress"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/store"
	"aocitray/backend/swap"
)

func TestThePinnedVersionInstallsWithoutTheAPIAndOnlyOnce(t *testing.T) {
	w := newWorld(t)
	w.server.Misbehave("/releases.", releasetest.RateLimit)
	assert.Equal(t, "aoci_not_installed", w.running())
	calls := aocitest.LogCalls(t)

	installed := w.install(release.Options{})
	assert.Equal(t, w.target, installed.Path)
	assert.Equal(t, release.VouchVerified, installed.Vouch)
	assert.Equal(t, first, w.running())
	assert.Equal(t, installed.Program, w.Recorded())
	for _, step := range []string{"init", "scan", "check", "mcp"} {
		assert.Len(t, calls.Calls(step), 1, step)
	}
	written, _ := filepath.Glob(filepath.Join(w.BinDir, "*"))
	assert.ElementsMatch(t, []string{w.target, filepath.Join(w.BinDir, "aoci-licence")}, written)
	assert.FileExists(t, filepath.Join(w.BinDir, "aoci-licence", "LICENSE"))
	left, _ := os.ReadDir(w.store.Path("downloads"))
	assert.Empty(t, left)

	assert.Equal(t, installed, w.install(release.Options{}))
	assert.Equal(t, []string{releasetest.Path(first, releasetest.Sums), releasetest.Path(first, asset(first))}, w.server.Requests())
}

func TestWhicheverAociTheTestsUsePassesTheTrialWhateverGitIgnores(t *testing.T) {
	program := aocitest.Program(t)
	w := newWorld(t)
	write(t, filepath.Join(w.Home, ".config", "git", "ignore"), []byte("*.txt\n*.go\n"))
	require.NoError(t, w.server.Add(program.Version, program.Path))
	assert.Equal(t, program.SHA256, w.install(release.Options{Version: program.Version}).SHA256)
}

func TestABadReleaseInstallsNothingAndKeepsTheOldProgram(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	name, exe := asset(second), self.Exe("aoci")
	publish := func(entries ...releasetest.Entry) func() {
		return func() { w.server.AddArchive(second, name, releasetest.Pack(name, entries...)) }
	}
	misbehave := func(fault releasetest.Fault) func() {
		return func() { w.server.Misbehave(name, fault) }
	}
	serveSums := func(content []byte) func() {
		return func() { w.server.Put(releasetest.Path(second, releasetest.Sums), content) }
	}
	for _, bad := range []struct {
		code  string
		spoil func()
	}{
		{"download_cut", misbehave(releasetest.NoRanges(releasetest.CutAfter(5000)))},
		{"download_mismatch", misbehave(releasetest.Corrupt)},
		{"download_web_page", misbehave(releasetest.WebPage)},
		{"sums_no_line", serveSums(w.sums(first))},
		{"release_unknown", serveSums(nil)},
		{"archive_unsafe", publish(releasetest.Entry{Name: "../../" + exe})},
		{"archive_no_program", publish(releasetest.Entry{Name: "LICENSE"})},
		{"aoci_wont_start", publish(releasetest.Entry{Name: exe, Data: []byte("no program")})},
		{"aoci_wrong_version", func() { w.server.AddArchive(second, name, archives[first]) }},
	} {
		bad.spoil()
		w.refuses(bad.code, release.Options{Version: second, Anyway: true})
		assert.Equal(t, first, w.running(), bad.code)
		assert.Empty(t, swap.Leftovers(w.target), bad.code)

		w.server.Misbehave(name, nil)
		w.server.AddArchive(second, name, archives[second])
		// A cut download leaves good bytes, from which the next case would go on.
		require.NoError(t, os.RemoveAll(w.store.Path("downloads")))
	}
	w.refuses("version_invalid", release.Options{Version: "../latest"})
	w.refuses("hash_invalid", release.Options{SHA256: "abc"})
}

func TestGoodBytesFromACutDownloadAreNotFetchedAgain(t *testing.T) {
	w := newWorld(t)
	name := asset(first)
	w.server.Misbehave(name, releasetest.NoRanges(releasetest.CutAfter(5000)))
	w.refuses("download_cut", release.Options{Version: first})

	// The server now spoils the first byte, which we already have.
	w.server.Misbehave(name, releasetest.Corrupt)
	w.install(release.Options{Version: first})
	assert.Contains(t, w.server.Requests(), releasetest.Path(first, name)+" bytes=5000-")
	assert.Equal(t, first, w.running())
}

func TestAProgramThatDoesNotAnswerFromItsPlaceIsTakenBack(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	require.NoError(t, w.server.Add(first, driver(t)))
	t.Setenv("DRIVER_BLOCKED_AT", w.target)
	hash := digestOf(w.server.File(releasetest.Path(first, asset(first))))
	w.refuses("aoci_not_understood", release.Options{SHA256: hash, Anyway: true})
	assert.True(t, string(standIn(t, first)) == string(read(t, w.target)))
	assert.Equal(t, first, w.running())
}

func TestAFailedTrialNamesItsStepAndCanBeOverruled(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.server.Add(first, driver(t)))
	assert.Equal(t, "init", w.refuses("aoci_trial_failed", release.Options{})["step"])
	assert.NoDirExists(t, w.BinDir)
	assert.Equal(t, "init", w.install(release.Options{Anyway: true}).FailedStep)
	assert.Len(t, w.server.Requests(), 3, "the archive is fetched once")
}

func driver(t *testing.T) string {
	return machinetest.Build(t, machinetest.Program{Package: "./backend/release/testdata/driver", Name: self.Exe("driver"), Tags: "crashpoints"})
}

func TestCancellingAtAnyStepLeavesAWholeProgram(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	for _, key := range []string{"progress.aoci_sums", "progress.aoci_download", "progress.unpack", "progress.aoci_trial"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := w.Install(progress.Listen(ctx, func(update progress.Update) {
			if update.Step.Key == key {
				cancel()
			}
		}), release.Options{Version: second})
		assert.Equal(t, "cancelled", fault.Code(err), key)
		assert.Equal(t, first, w.running(), key)
	}
}

func TestAMissingOrReplacedProgramIsNoticedAndRepaired(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	w.install(release.Options{Version: second})

	require.NoError(t, os.Remove(w.target))
	assert.Equal(t, "aoci_missing", w.running())
	assert.Equal(t, "aoci_missing", w.Status().Problem.Code)
	assert.Equal(t, second, w.install(release.Options{}).Version, "a repair is no downgrade")
	assert.Equal(t, first, w.Status().Previous)
	assert.Nil(t, w.Status().Problem)

	write(t, w.target, standIn(t, third))
	_, err := w.Program(t.Context())
	assert.Equal(t, "aoci_replaced", fault.Code(err))
	assert.Equal(t, "aoci_replaced", w.Status().Problem.Code)
	_, err = w.Rollback(t.Context())
	assert.Equal(t, "aoci_replaced", fault.Code(err))
	w.refuses("aoci_foreign", release.Options{})
	assert.Equal(t, release.VouchAdopted, w.install(release.Options{TrustChanged: true}).Vouch)
	assert.Equal(t, third, w.running())

	require.NoError(t, w.Remove(t.Context()))
	assert.Equal(t, third, w.running(), "the person's own file stays")
}

func TestAChangeThatKeepsSizeAndTimeIsStillNotRun(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	info, err := os.Stat(w.target)
	require.NoError(t, err)
	require.NoError(t, os.Chtimes(write(t, w.target, standIn(t, third)), info.ModTime(), info.ModTime()))
	_, err = w.Program(t.Context())
	assert.Equal(t, "aoci_replaced", fault.Code(err))
	assert.NotNil(t, w.Status().Problem)
}

func TestSomebodyElsesFileIsAskedAboutKeptAndPutBack(t *testing.T) {
	for _, rollbacks := range []int{0, 1, 2} {
		w := newWorld(t)
		theirs := standIn(t, third)
		write(t, w.target, theirs)
		calls := aocitest.LogCalls(t)
		assert.Contains(t, w.Status().Found, w.target)
		assert.Empty(t, calls.Calls(""))
		_, err := w.Install(t.Context(), release.Options{Use: w.BinDir})
		require.NoError(t, err)

		w.refuses("aoci_foreign", release.Options{Version: first})
		w.install(release.Options{Version: first, ReplaceForeign: true})
		for i := range rollbacks {
			w.rollBack()
			assert.Equal(t, []string{third, first}[i], w.running())
		}
		require.NoError(t, w.Remove(t.Context()))
		left, _ := os.ReadDir(w.BinDir)
		assert.Len(t, left, 1)
		assert.True(t, string(theirs) == string(read(t, w.target)))
	}
}

func TestAnAdoptedCopyStaysWhereItIsAndAsItIs(t *testing.T) {
	w := newWorld(t)
	own := write(t, filepath.Join(w.Home, "tools", self.Exe("aoci")), standIn(t, second))
	_, err := w.Rollback(t.Context())
	assert.Equal(t, "aoci_no_previous", fault.Code(err))
	w.refuses("release_file_missing", release.Options{Use: own + "x"})
	assert.Equal(t, own, w.install(release.Options{Use: own}).Path)
	assert.Equal(t, w.target, w.install(release.Options{Version: third}).Path)
	w.rollBack()
	assert.Equal(t, own, w.Recorded().Path)

	require.NoError(t, w.Remove(t.Context(), w.target))
	assert.FileExists(t, w.target)
	require.NoError(t, w.Remove(t.Context()))
	assert.NoFileExists(t, w.target)
	assert.Equal(t, second, w.running())
	changes, _ := w.store.Changes.Read()
	assert.Empty(t, changes.OfKind(store.ChangeAoci))
}

func TestARefusedFolderOffersThePersonsOwnAndStaysThere(t *testing.T) {
	w := newWorld(t)
	blocker := write(t, filepath.Dir(w.BinDir), []byte("a file where the folder should be"))
	other := w.refuses("aoci_folder_refused", release.Options{})["other"]
	assert.Equal(t, other, filepath.Dir(w.install(release.Options{PerUser: true}).Path))
	assert.Equal(t, other, filepath.Dir(w.install(release.Options{Version: second}).Path))
	require.NoError(t, w.Remove(t.Context()))
	assert.NoDirExists(t, other)
	assert.FileExists(t, blocker)
}

func TestReadersNeverSeeAProblemWhileOthersSwitch(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	var writers, readers sync.WaitGroup
	for _, version := range []string{second, third, first} {
		writers.Go(func() {
			_, err := release.New(store.Open(w.DataDir)).Install(t.Context(), release.Options{Version: version})
			assert.NoError(t, err)
		})
	}
	ctx, stop := context.WithCancel(t.Context())
	readers.Go(func() {
		for ctx.Err() == nil {
			_, err := w.Program(t.Context())
			assert.NoError(t, err)
			assert.Nil(t, w.Status().Problem)
		}
	})
	writers.Wait()
	stop()
	readers.Wait()
	assert.Len(t, swap.Leftovers(w.target), 1, "one old program is kept")
}
