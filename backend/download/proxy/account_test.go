package proxy

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoPartOfAPasswordIsTakenForTheAddress(t *testing.T) {
	for typed, want := range map[string]string{
		"123#abc": "123#abc", "123?abc": "123?abc", "a/b": "a/b", "a@b:c": "a@b:c", "100%": "100%", "a%40b": "a@b", "a://b": "a://b", "密码": "密码",
	} {
		for _, scheme := range []string{"", "socks5://"} {
			address, err := Parse(scheme + "me:" + typed + "@127.0.0.1:7890")
			require.NoError(t, err, typed)
			password, _ := address.User.Password()
			assert.Equal(t, []string{"me", want, "127.0.0.1:7890"}, []string{address.User.Username(), password, address.Host})
		}
	}
}

func TestLoopbackIsNotReachedThroughAnotherComputer(t *testing.T) {
	address, err := For("proxy.test:8080")(httptest.NewRequest(http.MethodGet, "http://127.0.0.1:1/SHA256SUMS", nil))
	require.NoError(t, err)
	assert.Nil(t, address)
}
