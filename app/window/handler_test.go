package window

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/app/api"
	"aocitray/app/api/apiclient"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

// person answers each dialog with its title, and so cancels one that has none.
type person struct{}

func (person) pickFolder(title string) (string, error) { return title, nil }

func (person) pickFile(title, pattern string) (string, error) { return title + pattern, nil }

func (person) copyText(string) error { return errors.New("the clipboard is busy") }

func (person) pageRuns() {}

func ask(h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, "http://wails.localhost"+path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Origin", "http://wails.localhost")
	h.ServeHTTP(answer, request)
	return answer
}

func TestThePageIsSignedInWithoutHoldingTheToken(t *testing.T) {
	s := store.Open(machinetest.Isolate(t).DataDir)
	server := httptest.NewUnstartedServer(nil)
	address := apiclient.Address{Host: server.Listener.Addr().String(), Token: "secret"}
	server.Config.Handler = api.Server{Engine: engine.New(s), Host: address.Host, Token: address.Token}.Handler()
	server.Start()
	h := handler(s, func() (apiclient.Address, error) { return address, nil }, person{})

	answer := ask(h, "POST", "/api/app.poll", "{}")
	assert.Equal(t, http.StatusOK, answer.Code)
	assert.Contains(t, answer.Body.String(), `"revision"`)
	assert.NotContains(t, answer.Body.String(), address.Token+`"`)

	server.Close()
	assert.Contains(t, ask(h, "POST", "/api/app.poll", "{}").Body.String(), `"code":"resident_silent"`)
}

func TestNativeRequestsAndAMissingResident(t *testing.T) {
	h := handler(store.Open(machinetest.Isolate(t).DataDir), func() (apiclient.Address, error) {
		return apiclient.Address{}, fault.New("resident_wont_start", "path", "<script>")
	}, person{})
	for _, c := range []struct {
		path, body string
		status     int
		want       string
	}{
		{"/native/pick-folders", `{"title": "项目"}`, 200, `{"paths":["项目"]}`},
		{"/native/pick-folders", ``, 200, `{"paths":[]}`},
		{"/native/pick-file", `{"title": "a", "pattern": "*.zip"}`, 200, `{"paths":["a*.zip"]}`},
		{"/native/pick-file", `{"title": `, 400, `"code":"request_invalid"`},
		{"/native/copy", `{"text": "x"}`, 422, `the clipboard is busy`},
		{"/native/open", `{"url": "calc.exe"}`, 422, `"code":"open_refused"`},
	} {
		answer := ask(h, "POST", c.path, c.body)
		assert.Equal(t, c.status, answer.Code, c)
		assert.Contains(t, answer.Body.String(), c.want)
	}
	assert.Contains(t, ask(h, "GET", "/", "").Body.String(), "could not be started from &lt;script&gt;")
}
