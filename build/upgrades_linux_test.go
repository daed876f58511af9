package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/machinetest"
	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
	"aocitray/backend/update"
)

const (
	installedAoci  = `C:\aoci\bin\aoci.exe`
	ourNextVersion = "99.0.0"
)

var aociVersions = []string{release.Pinned, "0.1.0-rc24", "0.1.0-rc25"}

// releases serves three versions of aoci for Windows, and a signed update of our own.
type releases struct {
	*releasetest.Server
	// stamps are the linker flags of a build that trusts it.
	stamps string
}

func newReleases(t *testing.T) releases {
	machinetest.NeedPrograms(t, "wine")
	public, private := update.NewKey()
	r := releases{Server: releasetest.Start()}
	t.Cleanup(r.Close)
	r.stamps = fmt.Sprintf("-X aocitray/backend/update.FeedURL=%s/updates.json -X aocitray/backend/update.PublicKey=%s", r.URL, public)
	for _, number := range aociVersions {
		require.NoError(t, r.Add(number, aocitest.Build(t, "windows", number)))
	}

	programs, dist := t.TempDir(), t.TempDir()
	resident := filepath.Join(programs, "aoci-tray.exe")
	desktoptest.BuildForWine(t, "./app/aoci-tray", resident, "-H windowsgui", r.stamps, "-X aocitray/backend/buildinfo.Version="+ourNextVersion)
	require.NoError(t, consoleCopy(resident, filepath.Join(programs, "aoci-tray-cli.exe")))
	require.NoError(t, os.Link(resident, filepath.Join(programs, "aoci-tray-window.exe"))) // Never started here.
	archive := filepath.Join(dist, "next.zip")
	require.NoError(t, writeZip(archive, programs))
	require.NoError(t, update.WriteFeed(filepath.Join(dist, "updates.json"), private, ourNextVersion, "", update.Package{GOOS: "windows", GOARCH: "amd64", Path: archive}))
	for _, name := range []string{"next.zip", "updates.json"} {
		data, err := os.ReadFile(filepath.Join(dist, name))
		require.NoError(t, err)
		r.Put("/"+name, data)
	}
	return r
}

// installUpgradeAndUpdate returns a check that the first aoci's server still answers.
func (releases) installUpgradeAndUpdate(t *testing.T, wine *desktoptest.Wine) (ping func()) {
	const ours = installDir + `\aoci-tray-cli.exe`
	says := func(program string, args ...string) string {
		t.Helper()
		result := wine.Run(program, args...)
		require.Zero(t, result.Exit, "%s: %s", args, result.Stderr)
		return string(result.Stdout)
	}
	says(ours, "install")
	assert.Contains(t, says(installedAoci, "--version"), aociVersions[0])
	ping = startServer(t, wine, installedAoci, "--repo", `C:\dsh`)
	ping()
	for _, number := range aociVersions[1:] {
		says(ours, "install", "--version", number)
		assert.Contains(t, says(installedAoci, "--version"), number)
		ping()
	}
	says(ours, "rollback")
	assert.Contains(t, says(installedAoci, "--version"), aociVersions[1])

	says(ours, "update", "--yes")
	assert.Contains(t, says(ours, "--version"), ourNextVersion)
	assert.Contains(t, says("reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\AOCITray`, "/v", "DisplayVersion"), ourNextVersion)
	return ping
}
