package release_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/store"
)

func (w *world) mirror() *releasetest.Server {
	mirror := releasetest.Start()
	w.t.Cleanup(mirror.Close)
	w.network(func(n *store.NetworkSettings) { n.Mirror = mirror.URL + "/" })
	return mirror
}

func (w *world) pinSums() {
	table, err := release.FetchPinnedSums(w.t.Context())
	require.NoError(w.t, err)
	require.NotContains(w.t, table, " ", "the table is one word of a linker flag")
	release.PinnedSums = table
	w.t.Cleanup(func() { release.PinnedSums = "" })
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func hashOf(version string) string { return digestOf(archives[version]) }

func TestWithTheOriginStalledAMirrorInstallsByAHashFromElsewhere(t *testing.T) {
	w := newWorld(t)
	w.pinSums()
	w.server.Misbehave("/", releasetest.Stall)
	mirror := w.mirror()
	mirror.AddArchive(first, asset(first), archives[first])
	mirror.Put("/"+w.server.URL+releasetest.Path(second, asset(second)), archives[second])

	assert.Equal(t, release.VouchVerified, w.install(release.Options{}).Vouch)
	assert.Equal(t, release.VouchSupplied, w.install(release.Options{Version: second, SHA256: strings.ToUpper(hashOf(second))}).Vouch)
	mirror.AddArchive(third, asset(third), archives[third])
	w.Stall = 100 * time.Millisecond
	w.refuses("download_stalled", release.Options{Version: third})
	assert.NotContains(t, strings.Join(mirror.Requests(), " "), releasetest.Sums)
}

func TestAMirrorThatLiesIsCaughtAndGoneAround(t *testing.T) {
	w := newWorld(t)
	w.mirror().AddArchive(first, asset(first), archives[second])
	w.server.Misbehave(asset(first), releasetest.RateLimit)
	w.refuses("download_mismatch", release.Options{})
	w.server.Misbehave(asset(first), nil)
	assert.Equal(t, first, w.install(release.Options{}).Version)
}

func TestTheProxyFromSettingsCarriesEverything(t *testing.T) {
	w := newWorld(t)
	closed := releasetest.Start()
	closed.Close()
	t.Setenv("AOCI_TRAY_RELEASES", closed.URL)
	w.refuses("download_unreachable", release.Options{})
	w.network(func(n *store.NetworkSettings) { n.Proxy = w.server.Listener.Addr().String() })
	w.install(release.Options{})
	require.NoError(t, w.Look(t.Context()))
}

func TestFilesFromThePersonInstallOfflineButAreNotCalledVerified(t *testing.T) {
	w := newWorld(t)
	dropped := func(name string, data []byte) release.GivenFile { return release.GivenFile{Name: name, Data: data} }
	sums := release.GivenFile{Path: write(t, filepath.Join(w.Home, "SHA256SUMS.txt"), w.sums(second))}
	renamed := release.GivenFile{Path: write(t, filepath.Join(w.Home, "下载 (1).bin"), archives[second])}
	otherSystem := release.AssetName(second, "darwin", "arm64")

	w.refuses("archive_mismatch", release.Options{Archive: dropped(asset(second), archives[second][:9000]), Sums: sums})
	w.refuses("sums_no_line", release.Options{Archive: dropped(asset(third), archives[third]), Sums: sums})
	w.refuses("archive_other_system", release.Options{Archive: dropped(otherSystem, archives[third]), Sums: sums})
	w.refuses("sums_unreadable", release.Options{Archive: sums, Sums: renamed})
	w.refuses("release_file_missing", release.Options{Archive: release.GivenFile{Path: w.Home}, Sums: sums})
	w.refuses("version_invalid", release.Options{Archive: dropped(asset("../x"), archives[third]), Sums: sums})
	assert.NoDirExists(t, w.BinDir)

	installed := w.install(release.Options{Archive: renamed, Sums: sums})
	assert.Equal(t, release.VouchSupplied, installed.Vouch)
	assert.Equal(t, second, w.running())
	w.install(release.Options{Archive: dropped("x", archives[third]), SHA256: hashOf(third)})
	assert.Equal(t, third, w.running())
	assert.Empty(t, w.server.Requests())

	assert.Equal(t, release.VouchVerified, w.install(release.Options{Archive: dropped(asset(second), archives[second])}).Vouch)
}

func TestThePackagedTableOutranksThePersonsFile(t *testing.T) {
	w := newWorld(t)
	w.pinSums()
	w.server.Close()
	forged := release.Options{
		Archive: release.GivenFile{Name: asset(first), Data: archives[second]},
		Sums:    release.GivenFile{Data: []byte(hashOf(second) + "  " + asset(first))},
	}
	w.refuses("sums_not_official", forged)
	assert.Equal(t, release.VouchVerified, w.install(release.Options{Archive: release.GivenFile{Name: "any", Data: archives[first]}}).Vouch)
}

func versions(releases []release.Release) (list []string) {
	for _, r := range releases {
		list = append(list, r.Version)
	}
	return list
}

func TestReleasesAreLookedForDailyAndOnlyIfAllowed(t *testing.T) {
	w := newWorld(t)
	w.install(release.Options{})
	for _, version := range []string{"0.1.0-rc9", "0.1.0-rc100", "nightly"} {
		w.server.AddArchive(version, asset(version), []byte("x"))
	}
	before, now := len(w.server.Requests()), time.Now()
	require.NoError(t, w.LookIfDue(t.Context(), now))
	assert.Len(t, w.server.Requests(), before)

	w.network(func(n *store.NetworkSettings) { n.CheckReleases = true })
	for hour := range time.Duration(48) {
		require.NoError(t, w.LookIfDue(t.Context(), now.Add(hour*time.Hour)))
	}
	assert.Equal(t, []string{"/releases.json", "/releases.json"}, w.server.Requests()[before:])
	newer := w.Status().Newer
	assert.Equal(t, []string{"0.1.0-rc100", third, second}, versions(newer))
	assert.Equal(t, "Notes on 0.1.0-rc100.", newer[0].Notes)
	assert.True(t, newer[0].Untested)
	notices, _ := w.store.Notices.Read()
	assert.Len(t, notices.Items, 1)
}

func TestTheFeedStandsInForARateLimitedAPI(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.Look(t.Context()))
	w.server.AddArchive("0.2.0-rc1", "x", []byte("x"))
	w.server.Misbehave("releases.json", releasetest.RateLimit)
	require.NoError(t, w.Look(t.Context()))
	assert.Equal(t, []string{"0.2.0-rc1", third, second}, versions(w.Status().Newer))
	assert.NotEmpty(t, w.Status().Newer[1].Notes, "notes that we had are kept")

	w.server.Misbehave("releases.atom", func(w http.ResponseWriter, r *http.Request, _ []byte) { http.NotFound(w, r) })
	assert.Equal(t, "download_rate_limited", fault.Code(w.Look(t.Context())))
	assert.Equal(t, "download_rate_limited", w.Status().LookProblem.Code)
	assert.Len(t, w.Status().Newer, 3)
}

func TestSomeoneWithAnOlderAociIsOfferedThePinnedOneOnceAndOffline(t *testing.T) {
	const older = "0.1.0-rc21"
	w := newWorld(t)
	require.NoError(t, w.server.Add(older, write(t, filepath.Join(t.TempDir(), "aoci"), standIn(t, older))))
	noticesAfterAdvice := func() int {
		require.NoError(t, w.RecommendPinned())
		notices, err := w.store.Notices.Read()
		require.NoError(t, err)
		for _, notice := range notices.Items {
			require.NoError(t, w.store.Dismiss(notice.ID))
		}
		return len(notices.Items)
	}
	assert.Zero(t, noticesAfterAdvice(), "nothing is installed yet")
	w.install(release.Options{})
	assert.Zero(t, noticesAfterAdvice())

	w.install(release.Options{Version: older})
	requests := len(w.server.Requests())
	assert.Equal(t, 1, noticesAfterAdvice())
	assert.Zero(t, noticesAfterAdvice())
	offered := w.Status().Newer
	require.Equal(t, []string{aocitest.RC23}, versions(offered))
	assert.False(t, offered[0].Untested)
	assert.Len(t, w.server.Requests(), requests)
	assert.Equal(t, older, w.running(), "nothing is upgraded unasked")
}
