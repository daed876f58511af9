package mcpserver

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

func TestCallWorksFromCmd(t *testing.T) {
	machinetest.Isolate(t)
	wine := desktoptest.StartWine(t)
	wine.Env = []string{`AOCI_TRAY_HOME=C:\data`}
	require.NoError(t, os.MkdirAll(wine.Path(`C:\My Apps`), 0o755))
	wine.Build("./app/aoci-tray", wine.Path(`C:\My Apps\aoci-tray-cli.exe`))
	// Wine has no Git, so the project and aoci are put on record from here.
	require.NoError(t, os.CopyFS(wine.Path(`C:\code\my shop`), os.DirFS(aocitest.Indexed(t, aocitest.StandIn(t), "shop"))))
	require.NoError(t, store.Open(wine.Path(`C:\data`)).Projects.Update(func(p *store.Projects) {
		p.Items = []store.Project{{Slug: "shop", Root: `C:\code\my shop`}}
	}))
	gittest.Write(t, wine.Path(`C:\code\my shop`), "src/args.json", "\ufeff{\"project\": \"c:/CODE/My Shop/src\"}\r\n")
	aociExe := desktoptest.WindowsPath(aocitest.Build(t, "windows", aocitest.Version))
	result := wine.Run(`C:\My Apps\aoci-tray-cli.exe`, "install", "--use", aociExe)
	require.Zero(t, result.Exit, "%s", result.Stderr)
	for _, c := range []struct {
		command string
		exit    int
		says    string
	}{
		{`%T% call aoci_rules`, 0, "aoci_overview"},
		{`%T% call aoci_status '{}'`, 0, `"project":"shop"`},
		{`%T% call aoci_status "{\"project\": \"shop\"}"`, 0, `"project":"shop"`},
		{`%T% call aoci_status project=..`, 0, `"project":"shop"`},
		{`%T% call aoci_status @args.json`, 0, `"project":"shop"`},
		{`%T% call aoci_status - <args.json`, 0, `"project":"shop"`},
		{`%T% call aoci_status '{"project":"shop"}'`, 2, "name=value"},
		{`%T% call aoci_status project=C:\code`, 3, "aoci-tray attach"},
	} {
		gittest.Write(t, wine.Path(`C:\`), "try.cmd", "@echo off\r\ncd /d \"C:\\code\\my shop\\src\"\r\nset T=\"C:\\My Apps\\aoci-tray-cli.exe\"\r\n"+c.command+"\r\nexit /b %errorlevel%\r\n")
		result := wine.Run("cmd", "/c", `C:\try.cmd`)
		assert.Equal(t, c.exit, result.Exit, c.command)
		assert.Contains(t, string(result.Stdout)+string(result.Stderr), c.says, c.command)
	}
}
