package window

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
	"aocitray/app/desktoptest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func TestAWebViewThatIsInstalledButBrokenLeadsToTheBrowserUnderWine(t *testing.T) {
	machinetest.Isolate(t)
	desktoptest.StartForWine(t)
	opened := desktoptest.Browser(t)
	wine := desktoptest.StartWine(t)
	wine.Env = append(wine.Env, `AOCI_TRAY_HOME=C:\data`, `DSH_HOME=C:\dsh`)
	require.NoError(t, os.Mkdir(wine.Path(`C:\app`), 0o755))
	wine.Build("./app/aoci-tray", wine.Path(`C:\app\aoci-tray.exe`))
	wine.BuildWindow(wine.Path(`C:\app\aoci-tray-window.exe`))

	const runtime = `C:\WebView2\140.0.0.0`
	const runtimeKey = `HKCU\Software\Microsoft\EdgeUpdate\ClientState\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`
	gittest.Write(t, wine.Path(runtime), "EBWebView/x64/EmbeddedBrowserWebView.dll", "not a library")
	require.Zero(t, wine.Run("reg", "add", runtimeKey, "/v", "EBWebView", "/d", runtime).Exit)

	desktoptest.Run(t, wine.Command(`C:\app\aoci-tray.exe`, "open", "/settings"))
	desktoptest.Wait(t, "the browser", func() bool { return strings.HasSuffix(opened(), "#/settings\n") })
	assert.Contains(t, gittest.Read(t, wine.Path(`C:\data`), "logs/aoci-tray.log"), "the window failed")

	var address apiclient.Address
	require.NoError(t, json.Unmarshal([]byte(gittest.Read(t, wine.Path(`C:\data`), "resident.json")), &address))
	assert.NotContains(t, opened(), address.Token)
	response, err := http.Get(strings.TrimSpace(opened()))
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, address.Token, response.Request.URL.Query().Get("token"))
}
