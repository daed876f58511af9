package main

import (
	"bufio"
	"debug/pe"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/desktoptest"
	"aocitray/backend/buildinfo"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const (
	installDir = `C:\用户 张三\AOCI Tray`
	runKey     = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
	schemeKey  = `HKCU\Software\Classes\aoci-tray`
	theirPatch = "\uFEFF# 我的设置\r\n[]\r\n"
)

func succeed(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	require.NoError(t, err, string(out))
	return string(out)
}

// signedInstaller packs programs built for Wine, and signs them with a new certificate.
func signedInstaller(t *testing.T, stamps string) (installer, authority string) {
	machinetest.NeedPrograms(t, "makensis", "osslsigncode", "openssl", "wine")
	t.Chdir(machinetest.Root())
	dir, scratch := t.TempDir(), t.TempDir()
	key, authority, bundle := scratch+"/key.pem", scratch+"/certificate.pem", scratch+"/bundle.pfx"
	succeed(t, "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=Test", "-addext", "extendedKeyUsage=codeSigning", "-keyout", key, "-out", authority)
	succeed(t, "openssl", "pkcs12", "-export", "-inkey", key, "-in", authority, "-passout", "pass:two words", "-out", bundle)
	t.Setenv(certificateVariable, bundle)
	t.Setenv("AOCI_TRAY_CERTIFICATE_PASSWORD", "two words")
	t.Setenv("AOCI_TRAY_TIMESTAMP", "")
	t.Setenv("CGO_ENABLED", "0")

	programs := []string{dir + "/aoci-tray.exe", dir + "/aoci-tray-cli.exe", dir + "/aoci-tray-window.exe"}
	desktoptest.BuildForWine(t, "./app/aoci-tray", programs[0], "-H windowsgui", stamps)
	require.NoError(t, addResources(programs[0], buildinfo.Version))
	require.NoError(t, consoleCopy(programs[0], programs[1]))
	require.NoError(t, parseTarget("windows/amd64").buildProgram(".", programs[2], windowTags))
	require.NoError(t, os.WriteFile(dir+"/LICENSE.txt", nil, 0o644))
	require.NoError(t, sign(programs))
	installer = scratch + "/aoci-tray_setup.exe"
	require.NoError(t, writeInstaller(installer, dir, buildinfo.Version), "this also holds it to its size")
	return installer, authority
}

func subsystem(t *testing.T, path string) int {
	program, err := pe.Open(path)
	require.NoError(t, err)
	defer program.Close()
	require.NotNil(t, program.Section(".rsrc"), "%s has no icon or manifest", path)
	return int(program.OptionalHeader.(*pe.OptionalHeader64).Subsystem)
}

// startServer runs an MCP server as DSH would, and returns a check that it still answers.
func startServer(t *testing.T, wine *desktoptest.Wine, program string, args ...string) (ping func()) {
	cmd := wine.Command(program, append(args, "mcp")...)
	requests, err := cmd.StdinPipe()
	require.NoError(t, err)
	answers, err := cmd.StdoutPipe()
	require.NoError(t, err)
	desktoptest.Run(t, cmd)
	lines, id := bufio.NewReader(answers), 0
	return func() {
		t.Helper()
		id++
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
		answer, err := lines.ReadString('\n')
		for err == nil && strings.Contains(answer, `"notifications/`) {
			answer, err = lines.ReadString('\n')
		}
		require.NoError(t, err)
		assert.Contains(t, answer, fmt.Sprintf(`"id":%d`, id))
	}
}

func TestInstallUpgradeAndUninstallUnderWine(t *testing.T) {
	releases := newReleases(t)
	installer, authority := signedInstaller(t, releases.stamps)
	machinetest.Isolate(t)
	t.Setenv("AOCI_TRAY_RELEASES", releases.URL)
	session, opened := desktoptest.StartForWine(t), desktoptest.Browser(t)
	wine := desktoptest.StartWine(t)
	wine.Env = append(wine.Env, `AOCI_TRAY_HOME=C:\data`, `DSH_HOME=C:\dsh`)
	installed := func(name string) string { return wine.Path(installDir + `\` + name) }
	registered := func(query ...string) bool { return wine.Run("reg", append([]string{"query"}, query...)...).Exit == 0 }
	data, patch := store.Open(wine.Path(`C:\data`)), wine.Path(`C:\dsh\cordis.patch.yml`)
	read := func(path string) string {
		content, _ := os.ReadFile(path)
		return string(content)
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(patch), 0o755))
	require.NoError(t, os.WriteFile(patch, []byte(theirPatch), 0o644))
	// Wine has no Git to attach with. The tray writes the row of a recorded project as it starts.
	require.NoError(t, data.Projects.Update(func(projects *store.Projects) {
		projects.Items = []store.Project{{Slug: "shop", Name: "R&D shop", Root: `C:\dsh`, Entry: store.EntryShared}}
	}))

	// NSIS takes the rest of its command line, unquoted, as the folder.
	require.NoError(t, wine.Command(installer, strings.Fields("/S /D="+installDir)...).Run())
	for _, path := range []string{installer, installed("aoci-tray.exe"), installed("aoci-tray-cli.exe"), installed("aoci-tray-window.exe"), installed("uninstall.exe")} {
		assert.Contains(t, succeed(t, "osslsigncode", "verify", "-CAfile", authority, "-in", path), "Signature verification: ok", path)
	}
	assert.Equal(t, pe.IMAGE_SUBSYSTEM_WINDOWS_GUI, subsystem(t, installed("aoci-tray.exe")))
	assert.Equal(t, pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, subsystem(t, installed("aoci-tray-cli.exe")))
	shortcut := wine.Path(wine.Profile() + `\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\AOCI Tray.lnk`)
	assert.FileExists(t, shortcut)

	// Unlike Windows, Wine looks for a scheme only among the machine's classes.
	require.Zero(t, wine.Run("reg", "copy", schemeKey, `HKLM\Software\Classes\aoci-tray`, "/s", "/f").Exit)
	// Following a link starts the tray. There is no WebView2, so its page opens in the browser.
	require.NoError(t, wine.Command("start", "aoci-tray://open/project/shop").Run())
	desktoptest.Wait(t, "the browser", func() bool { return strings.Contains(opened(), "#/project/shop") })
	explanation := session.WaitWindow("^AOCI Tray$")
	desktoptest.Wait(t, "our row", func() bool { return strings.Contains(read(patch), "mcp-aoci-tray") })
	desktoptest.Wait(t, "the icon in the taskbar", func() bool { return session.DockedIcons() == 1 })
	session.Screenshot("wine-tray")
	session.Input("windowactivate", "--sync", explanation, "key", "alt+n")
	ping := startServer(t, wine, installDir+`\aoci-tray.exe`)
	ping()

	before := read(data.Path("resident.json"))
	require.NoError(t, wine.Command(installer, "/S").Run())
	desktoptest.Wait(t, "the upgraded tray", func() bool { now := read(data.Path("resident.json")); return now != "" && now != before })
	ping()
	assert.False(t, registered(runKey, "/v", "AOCI Tray"), "an upgrade turns no login start on")

	pingAoci := releases.installUpgradeAndUpdate(t, wine)
	ping()

	require.NoError(t, wine.Command(installDir+`\uninstall.exe`, "/S").Run())
	desktoptest.Wait(t, "the folder to go", func() bool { return !paths.Exists(wine.Path(installDir)) })
	desktoptest.Wait(t, "the entry in Apps to go", func() bool {
		return !registered(`HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\AOCITray`)
	})
	ping()
	pingAoci()
	assert.NoFileExists(t, wine.Path(installedAoci))
	assert.Equal(t, theirPatch, read(patch))
	assert.NoFileExists(t, shortcut)
	assert.False(t, registered(schemeKey))
	assert.Zero(t, session.DockedIcons())
}
