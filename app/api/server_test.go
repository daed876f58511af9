package api

import (
	"archive/zip"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"aocitray/app/api/apiclient"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/platform/logfile"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func listening(t *testing.T) (*engine.Engine, apiclient.Address) {
	e := engine.New(store.Open(machinetest.Isolate(t).DataDir))
	server := httptest.NewUnstartedServer(nil)
	address := apiclient.Address{Host: server.Listener.Addr().String(), Token: "launch-token"}
	page := fstest.MapFS{"index.html": {Data: []byte("page")}}
	server.Config.Handler = Server{Engine: e, Host: address.Host, Token: address.Token, Page: page, Lifetime: t.Context()}.Handler()
	server.Start()
	t.Cleanup(server.Close)
	return e, address
}

func TestOnlyOurOwnPageWithTheTokenIsServed(t *testing.T) {
	e, address := listening(t)
	answer := func(body string, change func(*http.Request)) int {
		request, err := http.NewRequest(http.MethodPost, "http://"+address.Host+"/api/settings.change", strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+address.Token)
		change(request)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Contains(t, response.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
		return response.StatusCode
	}
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	const dark = `{"theme": "dark"}`
	ours := header("Origin", "http://"+address.Host)
	assert.Equal(t, http.StatusUnauthorized, answer(dark, header("Authorization", "")))
	assert.Equal(t, http.StatusUnauthorized, answer(dark, header("Authorization", "Bearer other")))
	assert.Equal(t, http.StatusForbidden, answer(dark, header("Origin", "http://example.invalid")))
	assert.Equal(t, http.StatusForbidden, answer(dark, header("Origin", "null")))
	assert.Equal(t, http.StatusForbidden, answer(dark, func(r *http.Request) { r.Host = "rebound.invalid" }))
	assert.Equal(t, http.StatusNotFound, answer(dark, func(r *http.Request) { r.Method = http.MethodGet }))
	assert.Equal(t, http.StatusRequestEntityTooLarge, answer(dark+strings.Repeat(" ", maxBody), ours))
	assert.Equal(t, http.StatusUnprocessableEntity, answer(strings.Repeat("[", 100_000), ours))
	assert.Empty(t, e.Snapshot().Settings.Theme)

	assert.Equal(t, http.StatusOK, answer(dark, ours))
	assert.Equal(t, "dark", e.Snapshot().Settings.Theme)
}

func TestASettingChangesAloneAndABadOneChangesNothing(t *testing.T) {
	e, address := listening(t)
	change := func(patch string) string {
		return fault.Code(address.Call(t.Context(), "settings.change", json.RawMessage(patch), nil))
	}
	assert.Empty(t, change(`{"monitor": {"changed": 3}}`))
	assert.Equal(t, "number_out_of_range", change(`{"theme": "dark", "monitor": {"changed": 0}}`))
	assert.Equal(t, "value_invalid", change(`{"language": "fr"}`))
	assert.Equal(t, "request_invalid", change(`{"monitor": {"changed": "many"}}`))
	want := store.DefaultSettings()
	want.Monitor.Changed = 3
	assert.Equal(t, want, e.Snapshot().Settings)
}

func TestAPollWaitsForTheNextRevision(t *testing.T) {
	e, address := listening(t)
	var first, second View
	require.NoError(t, address.Call(t.Context(), "app.poll", PollRequest{}, &first))
	go e.Tasks.Begin(t.Context(), "mine", "project.check")
	require.NoError(t, address.Call(t.Context(), "app.poll", PollRequest{Seen: first.Revision}, &second))
	require.Len(t, second.Tasks, 1)
	assert.Equal(t, "mine", second.Tasks[0].ID)
}

func TestTheSupportBundleHoldsNoSecret(t *testing.T) {
	e, address := listening(t)
	keyring.MockInit()
	defer slog.SetDefault(slog.Default())
	logfile.Use(e.Store.Path("logs"))
	slog.Warn("downloading", "from", "http://me:SECRET@127.0.0.1/a?token=SECRET", "error", "line 3: SECRET source text")
	require.NoError(t, address.Call(t.Context(), "settings.change", json.RawMessage(`{"network": {"proxy": "me:SECRET@127.0.0.1:1"}}`), nil))
	const trace = "panic: cannot read\n\tSECRET\n\ngoroutine 1 [running]:\nmain.crashed()\n"
	require.NoError(t, os.WriteFile(e.Store.Path(store.LogsFolder, "crash-1.txt"), []byte(trace), 0o600))
	require.NoError(t, e.Store.Record(store.Change{Kind: store.ChangeRow, Target: "patch.yml", Data: json.RawMessage(`"SECRET"`)}))
	require.NoError(t, e.Store.Projects.Update(func(all *store.Projects) {
		all.Items = []store.Project{{Slug: "app", Root: t.TempDir()}}
	}))
	require.NoError(t, e.Store.UpdateStatus("app", func(s *state.Status) {
		s.State = state.Unreachable
		s.Problem = &fault.Error{Code: "git_failed", Detail: `said "SECRET"`}
	}))

	assert.Equal(t, "http://me@127.0.0.1:1", e.Snapshot().Settings.Network.Proxy)

	var saved SavedFile
	require.NoError(t, address.Call(t.Context(), "machine.support_bundle", None{}, &saved))
	bundle, err := zip.OpenReader(saved.Path)
	require.NoError(t, err)
	defer bundle.Close()
	var all strings.Builder
	for _, file := range bundle.File {
		text, err := file.Open()
		require.NoError(t, err)
		_, err = io.Copy(&all, text)
		require.NoError(t, err)
	}
	for _, wanted := range []string{"downloading", "git_failed", "patch.yml", "main.crashed"} {
		assert.Contains(t, all.String(), wanted)
	}
	assert.NotContains(t, all.String(), "SECRET")
	assert.NotContains(t, all.String(), address.Token)
}
