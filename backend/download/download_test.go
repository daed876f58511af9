package download_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/progress"
	"aocitray/backend/release/releasetest"
)

const size = 300_000

func serve(t *testing.T) (*releasetest.Server, download.Want) {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	server := releasetest.Start()
	t.Cleanup(server.Close)
	server.Put("/file", data)
	return server, download.Want{
		URL: server.URL + "/file", SHA256: fmt.Sprintf("%x", sha256.Sum256(data)), Path: filepath.Join(t.TempDir(), "part"), Limit: size,
	}
}

func TestACutDownloadGoesOnWhereItStopped(t *testing.T) {
	server, want := serve(t)
	server.Misbehave("file", releasetest.CutAfter(120_000))
	var last progress.Update
	ctx := progress.Listen(t.Context(), func(update progress.Update) { last = update })
	require.NoError(t, download.Client{}.File(ctx, want))
	assert.Equal(t, []string{"/file", "/file bytes=120000-", "/file bytes=240000-"}, server.Requests())
	assert.Equal(t, progress.Update{Done: size, Total: size}, last)

	require.NoError(t, download.Client{}.File(ctx, want))
	assert.Len(t, server.Requests(), 3, "a whole file is not fetched again")
}

func TestACancelledDownloadIsResumedByTheNext(t *testing.T) {
	server, want := serve(t)
	server.Misbehave("file", releasetest.StallAfter(100_000))
	ctx, cancel := context.WithCancel(t.Context())
	ctx = progress.Listen(ctx, func(update progress.Update) {
		if update.Done == 100_000 {
			cancel()
		}
	})
	assert.Equal(t, "cancelled", fault.Code(download.Client{}.File(ctx, want)))
	server.Misbehave("file", nil)
	require.NoError(t, download.Client{}.File(t.Context(), want))
	assert.Equal(t, []string{"/file", "/file bytes=100000-"}, server.Requests())
}

func TestWrongBytesFromAnEarlierTryAreDropped(t *testing.T) {
	for _, length := range []int{1000, size} {
		_, want := serve(t)
		require.NoError(t, os.WriteFile(want.Path, make([]byte, length), 0o600))
		assert.NoError(t, download.Client{}.File(t.Context(), want))
	}
}

func TestEachFailureHasItsName(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request, data []byte) {
		for err := error(nil); err == nil; {
			_, err = w.Write(data)
		}
	}
	for code, misbehaviour := range map[string]releasetest.Fault{
		"download_mismatch":     releasetest.Corrupt,
		"download_web_page":     releasetest.WebPage,
		"download_rate_limited": releasetest.RateLimit,
		"download_cut":          releasetest.NoRanges(releasetest.CutAfter(100_000)),
		"download_too_large":    endless,
		"download_not_found":    func(w http.ResponseWriter, r *http.Request, _ []byte) { http.NotFound(w, r) },
		"download_refused":      func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(http.StatusBadGateway) },
	} {
		server, want := serve(t)
		server.Misbehave("file", misbehaviour)
		assert.Equal(t, code, fault.Code(download.Client{}.File(t.Context(), want)))
	}
	for _, silence := range []releasetest.Fault{releasetest.Stall, releasetest.NoRanges(releasetest.StallAfter(1000))} {
		server, want := serve(t)
		server.Misbehave("file", silence)
		assert.Equal(t, "download_stalled", fault.Code(download.Client{Stall: 100 * time.Millisecond}.File(t.Context(), want)))
	}
	server, want := serve(t)
	closed := releasetest.Start()
	closed.Close()
	assert.Equal(t, "proxy_unreachable", fault.Code(download.Client{Proxy: closed.URL}.File(t.Context(), want)))
	assert.Empty(t, server.Requests(), "a dead proxy is not gone around")
	want.URL = closed.URL
	assert.Equal(t, "download_unreachable", fault.Code(download.Client{}.File(t.Context(), want)))
}

// Our own server is the proxy, so the made-up name could reach nothing else even if the guard failed.
func TestWhatIsBelievedNeverComesOverPlainHTTP(t *testing.T) {
	server, want := serve(t)
	client := download.Client{Proxy: server.URL}
	_, err := client.Bytes(t.Context(), "http://releases.test/file", size)
	assert.Equal(t, "address_insecure", fault.Code(err))
	server.Misbehave("moved", func(w http.ResponseWriter, r *http.Request, _ []byte) {
		http.Redirect(w, r, "http://releases.test/file", http.StatusFound)
	})
	_, err = client.Bytes(t.Context(), server.URL+"/moved", size)
	assert.Equal(t, "address_insecure", fault.Code(err))
	assert.Equal(t, []string{"/moved"}, server.Requests())

	_, err = client.Bytes(t.Context(), want.URL, size-1)
	assert.Equal(t, "download_too_large", fault.Code(err))
}

func TestAFalseCertificateAndAProxyThatWantsAPasswordAreNamed(t *testing.T) {
	impostor := httptest.NewTLSServer(http.NotFoundHandler())
	defer impostor.Close()
	_, err := download.Client{}.Bytes(t.Context(), impostor.URL, size)
	assert.Equal(t, "download_certificate", fault.Code(err))

	strict := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer strict.Close()
	_, err = download.Client{Proxy: "me:hunter2@" + strict.Listener.Addr().String()}.Bytes(t.Context(), impostor.URL, size)
	assert.Equal(t, "proxy_sign_in", fault.Code(err))
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAFailedLookIsRepeatedSoonerThanAGoodOne(t *testing.T) {
	var looks download.Looks
	now := time.Now()
	assert.True(t, looks.Due(now))
	looks.Note(now, os.ErrDeadlineExceeded)
	assert.False(t, looks.Due(now.Add(time.Hour)))
	assert.True(t, looks.Due(now.Add(5*time.Hour)))
	looks.Note(now, nil)
	assert.False(t, looks.Due(now.Add(23*time.Hour)))
	assert.True(t, looks.Due(now.AddDate(-1, 0, 0)))
}

func TestARefusedAddressIsNamedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{"ftp://me:hush@127.0.0.1:1/sums", "https://me:hush %@127.0.0.1:1/sums"} {
		_, err := download.Client{}.Bytes(t.Context(), address, size)
		require.Equal(t, "address_insecure", fault.Code(err))
		assert.ErrorContains(t, err, "127.0.0.1:1/sums")
		assert.NotContains(t, err.Error(), "hush")
	}
}
