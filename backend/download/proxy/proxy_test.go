package proxy

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
)

func clearEnvironment(t *testing.T) {
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy"} {
		t.Setenv(name, "")
	}
}

// chosen only asks which proxy a request would take. Nothing is sent.
func chosen(t *testing.T, choose func(*http.Request) (*url.URL, error), address string) string {
	request, err := http.NewRequest(http.MethodGet, address, nil)
	require.NoError(t, err)
	proxy, err := choose(request)
	require.NoError(t, err)
	if proxy == nil {
		return "direct"
	}
	return proxy.String()
}

func TestTheSettingComesBeforeTheEnvironmentWhichIsReadAfresh(t *testing.T) {
	clearEnvironment(t)
	const target = "https://releases.test/file"
	choose := For("")
	t.Setenv("ALL_PROXY", "socks5://127.0.0.1:1")
	assert.Equal(t, "socks5://127.0.0.1:1", chosen(t, choose, target))
	t.Setenv("HTTPS_PROXY", "127.0.0.1:2")
	assert.Equal(t, "http://127.0.0.1:2", chosen(t, choose, target))
	assert.Equal(t, "http://127.0.0.1:3", chosen(t, For(" 127.0.0.1:3 "), target))
	t.Setenv("NO_PROXY", ".test")
	assert.Equal(t, "direct", chosen(t, choose, target))
}

func TestABadProxyIsRefusedWithoutShowingItsPassword(t *testing.T) {
	for _, text := range []string{"ftp://me:hunter2@host:1", "http://me:hunter2@host:port", "127.0.0.1：7890", "http://", "http://host/proxy.pac", "two words"} {
		_, err := Parse(text)
		require.Equal(t, "proxy_invalid", fault.Code(err), text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestWindowsWaysOfWritingAProxy(t *testing.T) {
	for _, c := range []struct{ servers, bypass, target, want string }{
		{"", "", "https://releases.test", "direct"},
		{"127.0.0.1:7890", "localhost;127.*;<local>", "https://releases.test", "http://127.0.0.1:7890"},
		{"http://127.0.0.1:7890", "", "https://releases.test", "http://127.0.0.1:7890"},
		{"http=a:1;https=b:2;socks=c:3", "", "https://releases.test", "http://b:2"},
		{"http=a:1; socks=c:3", "", "https://releases.test", "socks5://c:3"},
		{"http=a:1", "", "https://releases.test", "direct"},
		{"a:1;b:2", "", "https://releases.test", "http://a:1"},
		{"a:1", "other; *.TEST", "https://releases.test", "direct"},
		{"a:1", "<local>", "https://intranet", "direct"},
		{"a:1", "", "http://127.0.0.1:9", "direct"},
		{"a:1", "<-loopback>", "http://127.0.0.1:9", "http://a:1"},
	} {
		choose := func(r *http.Request) (*url.URL, error) { return manual{c.servers, c.bypass}.choose(r.URL) }
		assert.Equal(t, c.want, chosen(t, choose, c.target), "%+v", c)
	}
}
