package api

import (
	"io/fs"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/app/api/apiclient"
	"aocitray/backend/fault"
	"aocitray/frontend"
)

func TestThePagesTypesDoNotDependOnTheMachine(t *testing.T) {
	page := servePage(fstest.MapFS{"index.html": {}, "assets/a.js": {}, "assets/a.css": {}, "icon.svg": {}})
	for _, file := range []struct{ path, ending, want string }{
		{"/", ".html", "text/html; charset=utf-8"},
		{"/assets/a.js", ".js", "text/javascript; charset=utf-8"},
		{"/assets/a.css", ".css", "text/css; charset=utf-8"},
		{"/icon.svg", ".svg", "image/svg+xml"},
	} {
		// This is the table that Go fills from the registry.
		require.NoError(t, mime.AddExtensionType(file.ending, "application/x-some-editor"))
		answer := httptest.NewRecorder()
		page.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, file.path, nil))
		assert.Equal(t, file.want, answer.Header().Get("Content-Type"))
	}
}

func TestEveryFileOfTheBuiltPageHasAType(t *testing.T) {
	require.NoError(t, fs.WalkDir(frontend.Page(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ".gitkeep" {
			assert.Contains(t, contentTypes, path.Ext(name), name)
		}
		return err
	}))
}

func TestABrowsersLinkSignsInOnceAndHoldsNoToken(t *testing.T) {
	_, address := listening(t)
	tokenGivenFor := func(link string) string {
		response, err := http.Get(link)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
		return response.Request.URL.Query().Get("token")
	}
	link, err := address.OneTimeLink(t.Context(), "/settings")
	require.NoError(t, err)
	assert.NotContains(t, link, address.Token)
	assert.Regexp(t, "#/settings$", link)
	assert.Equal(t, address.Token, tokenGivenFor(link))
	assert.Empty(t, tokenGivenFor(link))
	assert.Empty(t, tokenGivenFor("http://"+address.Host+"/sign-in"))

	_, err = apiclient.Address{Host: address.Host, Token: "other"}.OneTimeLink(t.Context(), "/")
	assert.Equal(t, "signed_out", fault.Code(err))
}

func TestAnUnusedTicketExpires(t *testing.T) {
	issued, now := newTickets(), time.Now()
	assert.False(t, issued.redeem(issued.issue(now), now.Add(ticketLife)))
	assert.True(t, issued.redeem(issued.issue(now), now.Add(ticketLife-time.Second)))
}
