package releasetest

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"time"
)

// Fault is a way to answer a request for data, which is nil when there is no such file.
type Fault func(w http.ResponseWriter, r *http.Request, data []byte)

// Behave answers properly, ranges included.
func Behave(w http.ResponseWriter, r *http.Request, data []byte) {
	if data == nil {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

// Stall never answers.
func Stall(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() }

// RateLimit answers as GitHub's API does when an address has asked too often.
func RateLimit(w http.ResponseWriter, _ *http.Request, _ []byte) {
	w.Header().Set("X-Ratelimit-Remaining", "0")
	http.Error(w, `{"message":"rate limit"}`, http.StatusForbidden)
}

// WebPage answers as a hotel's network does.
func WebPage(w http.ResponseWriter, _ *http.Request, _ []byte) {
	_, _ = io.WriteString(w, "<!DOCTYPE html><html><body>Please sign in to use this network.</body></html>")
}

// Corrupt changes the first byte.
func Corrupt(w http.ResponseWriter, r *http.Request, data []byte) {
	data = slices.Clone(data)
	if len(data) > 0 {
		data[0]++
	}
	Behave(w, r, data)
}

// CutAfter drops the connection after n bytes of each answer.
func CutAfter(n int) Fault { return after(n, func(*http.Request) {}) }

// StallAfter falls silent after n bytes of each answer.
func StallAfter(n int) Fault { return after(n, func(r *http.Request) { <-r.Context().Done() }) }

// NoRanges is another fault on a server that cannot resume.
func NoRanges(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, data []byte) {
		r.Header.Del("Range")
		fault(w, r, data)
	}
}

func after(n int, then func(*http.Request)) Fault {
	return func(w http.ResponseWriter, r *http.Request, data []byte) {
		Behave(&shortWriter{ResponseWriter: w, left: n, then: func() { then(r) }}, r, data)
	}
}

type shortWriter struct {
	http.ResponseWriter
	left int
	then func()
}

func (w *shortWriter) Write(data []byte) (int, error) {
	n, err := w.ResponseWriter.Write(data[:min(len(data), w.left)])
	w.left -= n
	if err != nil || n == len(data) {
		return n, err
	}
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	w.then()
	return n, io.ErrShortWrite
}
