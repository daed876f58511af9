// Package download fetches files over networks that are slow, cut or filtered.
//
// There are two kinds of fetch. Bytes gets a small document that we will believe, such as a list of
// hashes, so every hop must be secure. File gets a large one whose hash we know, so it may come from
// anywhere, and in pieces. Neither has a time limit: a server may be slow, but not silent.
package download

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"aocitray/backend/buildinfo"
	"aocitray/backend/download/proxy"
	"aocitray/backend/fault"
)

const (
	defaultStall = 30 * time.Second
	maxRedirects = 10
)

// Client fetches through the person's proxy. Its zero value is ready.
type Client struct {
	// Proxy is the proxy from our settings, or "".
	Proxy string
	// Stall is how long a server may send nothing.
	Stall time.Duration
}

// Secure reports whether what an address answers can be believed: HTTPS, or plain HTTP on loopback.
func Secure(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "https" || address.Scheme == "http" && proxy.IsLoopback(address))
}

// Bytes fetches a small document that will be believed, so every hop must be secure.
func (c Client) Bytes(ctx context.Context, address string, limit int64) ([]byte, error) {
	answer, err := c.open(ctx, address, http.Header{}, true)
	if err != nil {
		return nil, err
	}
	defer answer.close()
	if err := answer.refusal(); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(answer.body, limit+1))
	if int64(len(data)) > limit {
		return nil, fault.New("download_too_large", "host", answer.host)
	}
	return data, err
}

// answer is a response whose body fails, with a fault, when the server falls silent.
type answer struct {
	*http.Response
	host  string
	body  *bufio.Reader
	close func()
}

func (c Client) open(ctx context.Context, address string, header http.Header, believed bool) (*answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || believed && !Secure(request.URL) {
		// A name and a password come before the last @, even in an address that cannot be parsed.
		return nil, fault.New("address_insecure", "address", address[strings.LastIndex(address, "@")+1:])
	}
	ctx, cancel := context.WithCancelCause(ctx)
	request = request.WithContext(ctx)
	request.Header = header
	header.Set("User-Agent", "aoci-tray/"+buildinfo.Version)
	watch := &watchdog{ctx: ctx, host: request.URL.Host, patience: cmp.Or(c.Stall, defaultStall)}
	watch.timer = time.AfterFunc(watch.patience, func() { cancel(fault.New(fault.DownloadStalled, "host", watch.host)) })
	stop := func() {
		watch.timer.Stop()
		cancel(nil)
	}
	client := http.Client{
		// No idle connection is kept: the resident downloads a few times a year.
		Transport: &http.Transport{Proxy: proxy.For(c.Proxy), DisableKeepAlives: true, OnProxyConnectResponse: checkProxySignIn},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			downgraded := request.URL.Scheme == "https" && next.URL.Scheme != "https"
			if believed && (downgraded || !Secure(next.URL)) {
				return fault.New("address_insecure", "address", next.URL.Redacted())
			}
			if len(via) > maxRedirects {
				return errors.New("too many redirects")
			}
			return nil
		},
	}
	response, err := client.Do(request) //nolint:bodyclose // answer.close does.
	if err != nil {
		defer stop()
		return nil, watch.explain(fault.Wrap(err, "download_unreachable", "host", watch.host))
	}
	watch.source = response.Body
	return &answer{Response: response, host: watch.host, body: bufio.NewReaderSize(watch, 64<<10), close: func() {
		_ = response.Body.Close()
		stop()
	}}, nil
}

func checkProxySignIn(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusProxyAuthRequired {
		return fault.New("proxy_sign_in")
	}
	return nil
}

// refusal says why an answer is not the whole file that was asked for.
func (a *answer) refusal() error {
	switch {
	case a.StatusCode == http.StatusProxyAuthRequired:
		return fault.New("proxy_sign_in")
	case a.StatusCode == http.StatusUnauthorized && a.Request.URL.User != nil:
		return fault.New("download_sign_in", "host", a.host)
	case a.StatusCode == http.StatusNotFound:
		return fault.New(fault.DownloadNotFound, "host", a.host)
	case a.StatusCode == http.StatusTooManyRequests, a.Header.Get("X-Ratelimit-Remaining") == "0" && a.StatusCode == http.StatusForbidden:
		return fault.New("download_rate_limited", "host", a.host)
	case a.StatusCode != http.StatusOK:
		return fault.New("download_refused", "host", a.host, "status", a.StatusCode)
	}
	// Sign-in pages and block notices come with status 200. A failed read is met again by the caller.
	start, _ := a.body.Peek(64)
	if strings.HasPrefix(http.DetectContentType(start), "text/html") {
		return fault.New("download_web_page", "host", a.host)
	}
	return nil
}

// watchdog reads a body, and puts off the timer that would cancel the request at each read.
type watchdog struct {
	ctx      context.Context
	host     string
	patience time.Duration
	timer    *time.Timer
	source   io.Reader
	failed   error
}

func (w *watchdog) Read(buffer []byte) (int, error) {
	if w.failed != nil {
		return 0, w.failed
	}
	w.timer.Reset(w.patience)
	n, err := w.source.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.explain(fault.Wrap(err, fault.DownloadCut, "host", w.host))
	}
	w.failed = err
	return n, err
}

// explain prefers a more telling cause to the general one.
func (w *watchdog) explain(general *fault.Error) error {
	err := general.Unwrap()
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if _, forged := errors.AsType[*tls.CertificateVerificationError](err); forged {
		return fault.Wrap(err, "download_certificate", "host", w.host)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return fault.Wrap(err, "proxy_unreachable")
	}
	return general
}
