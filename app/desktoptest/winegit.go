package desktoptest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

// LendGit puts a git.exe where Git for Windows would be, off PATH. It passes each call to this
// machine's Git with the paths of the C: drive translated, so our own code meets Windows paths.
func (w *Wine) LendGit() {
	w.t.Helper()
	drive := w.Path(`C:`)
	translate := func(text string) string {
		if strings.HasPrefix(text, `C:\`) || strings.HasPrefix(text, "C:/") {
			return w.Path(text)
		}
		return text
	}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var call proc.Spec
		_ = json.NewDecoder(r.Body).Decode(&call)
		call.Path, call.Dir = "git", translate(call.Dir)
		if !strings.HasPrefix(call.Dir, drive) {
			call.Dir = drive
		}
		for i, arg := range call.Args {
			call.Args[i] = translate(arg)
		}
		env := []string{"LC_ALL=C"}
		for _, variable := range call.Env {
			name, value, _ := strings.Cut(variable, "=")
			if strings.HasPrefix(name, "GIT_") {
				env = append(env, name+"="+translate(value))
			}
		}
		call.Env = env
		result, _ := proc.Run(r.Context(), call)
		result.Stdout = bytes.ReplaceAll(result.Stdout, []byte(drive), []byte("C:"))
		_ = json.NewEncoder(out).Encode(result)
	}))
	w.t.Cleanup(server.Close)
	w.Env = append(w.Env, "GIT_RELAY="+server.URL)
	relay := machinetest.Build(w.t, machinetest.Program{Package: "./app/desktoptest/testdata/gitrelay", Name: "git.exe", GOOS: "windows"})
	path := w.Path(`C:\Program Files\Git\cmd\git.exe`)
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(w.t, os.Symlink(relay, path))
}
