package release_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/release"
)

func standInPath(t *testing.T) string {
	return machinetest.Prebuilt(t, "./backend/aoci/aocitest/standin", "aoci.exe")
}

// needThrowAwayWindows keeps tests that touch C:\ or the account's settings off a person's own computer.
func needThrowAwayWindows(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" && os.Getenv("CI") == "" {
		t.Skip("changes the machine, so it runs only under Wine and in CI")
	}
}

func TestUpgradingTwiceLeavesRunningServersAnswering(t *testing.T) {
	upgradeTwiceUnderARunningServer(t)
}

func TestInstallsToTheUsualFolderWhichOthersCannotWrite(t *testing.T) {
	needThrowAwayWindows(t)
	if paths.Exists(`C:\aoci`) {
		t.Skip(`C:\aoci exists already`)
	}
	w := newWorld(t)
	t.Setenv("AOCI_TRAY_BIN_DIR", "")
	assert.Equal(t, `C:\aoci\bin\aoci.exe`, w.install(release.Options{}).Path)
	assert.Equal(t, first, w.running())

	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	require.NoError(t, err)
	const changing = windows.FILE_WRITE_DATA | windows.FILE_APPEND_DATA | windows.DELETE | windows.WRITE_DAC | windows.GENERIC_WRITE | windows.GENERIC_ALL
	for _, path := range []string{`C:\aoci`, `C:\aoci\bin`, `C:\aoci\bin\aoci.exe`} {
		descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
		require.NoError(t, err)
		t.Log(path, descriptor)
		list, _, err := descriptor.DACL()
		require.NoError(t, err)
		require.NotZero(t, list.AceCount)
		for i := range uint32(list.AceCount) {
			var entry *windows.ACCESS_ALLOWED_ACE
			require.NoError(t, windows.GetAce(list, i, &entry))
			who := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
			if !who.Equals(user.User.Sid) && !who.IsWellKnown(windows.WinLocalSystemSid) && !who.IsWellKnown(windows.WinBuiltinAdministratorsSid) {
				assert.Zero(t, entry.Mask&changing, "%s may change %s", who, path)
			}
		}
	}
	require.NoError(t, w.Remove(t.Context()))
	assert.NoDirExists(t, `C:\aoci`)
}

func TestEveryDownloadPassesThroughTheSystemProxy(t *testing.T) {
	needThrowAwayWindows(t)
	w := newWorld(t)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		t.Setenv(name, "")
	}
	var passed atomic.Int64
	proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: &http.Transport{}, Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Host = w.server.Listener.Addr().String()
		passed.Add(1)
	}})
	defer proxy.Close()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.SET_VALUE)
	require.NoError(t, err)
	defer key.Close()
	defer func() { _ = key.SetDWordValue("ProxyEnable", 0) }()
	require.NoError(t, key.SetStringValue("ProxyServer", strings.TrimPrefix(proxy.URL, "http://")))
	require.NoError(t, key.SetStringValue("ProxyOverride", "<-loopback>"))
	require.NoError(t, key.SetDWordValue("ProxyEnable", 1))

	w.install(release.Options{})
	require.NoError(t, w.Look(t.Context()))
	assert.Len(t, w.server.Requests(), 3)
	assert.EqualValues(t, 3, passed.Load())

	require.NoError(t, key.SetDWordValue("ProxyEnable", 0))
	require.NoError(t, w.Look(t.Context()))
	assert.EqualValues(t, 3, passed.Load(), "switching the proxy off takes effect at once")
}
