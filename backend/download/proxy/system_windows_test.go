package proxy

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"
)

func TestASetUpScriptChoosesTheProxy(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" && os.Getenv("CI") == "" {
		t.Skip("changes the account's proxy, so it runs only under Wine and in CI")
	}
	clearEnvironment(t)
	script := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		_, _ = io.WriteString(w, `function FindProxyForURL(url, host) { return host == "releases.test" ? "PROXY 127.0.0.1:7890" : "DIRECT"; }`)
	}))
	defer script.Close()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, internetSettings, registry.SET_VALUE)
	require.NoError(t, err)
	defer key.Close()
	require.NoError(t, key.SetStringValue("AutoConfigURL", script.URL+"/proxy.pac"))
	defer func() { _ = key.DeleteValue("AutoConfigURL") }()
	assert.Equal(t, "http://127.0.0.1:7890", chosen(t, For(""), "https://releases.test/file"))
	assert.Equal(t, "direct", chosen(t, For(""), "https://other.test/file"))
}
