package window

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"

	"aocitray/app/api/apiclient"
	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

// native is what a browser cannot do. A picker returns "" when the person cancels.
type native interface {
	pickFolder(title string) (string, error)
	pickFile(title, pattern string) (string, error)
	copyText(text string) error
	// pageRuns is called when our script has run in the page, which proves that the web view works.
	pageRuns()
}

type nativeRequest struct{ Title, Pattern, Text, URL string }

// handler serves the web view, and nothing else can reach it: it listens on no port.
func handler(s *store.Store, find func() (apiclient.Address, error), system native) http.Handler {
	routes := http.NewServeMux()
	offer := func(route string, do func(nativeRequest) (path string, err error)) {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			var request nativeRequest
			err := json.NewDecoder(r.Body).Decode(&request)
			if err != nil && !errors.Is(err, io.EOF) {
				reply(w, http.StatusBadRequest, fault.Wrap(err, "request_invalid"))
				return
			}
			path, err := do(request)
			switch {
			case err != nil:
				reply(w, http.StatusUnprocessableEntity, fault.From(err))
			case path == "":
				reply(w, http.StatusOK, map[string][]string{"paths": {}})
			default:
				reply(w, http.StatusOK, map[string][]string{"paths": {path}})
			}
		})
	}
	offer("GET /native/available", func(nativeRequest) (string, error) { return "", nil })
	offer("POST /native/pick-folders", func(r nativeRequest) (string, error) { return system.pickFolder(r.Title) })
	offer("POST /native/pick-file", func(r nativeRequest) (string, error) { return system.pickFile(r.Title, r.Pattern) })
	offer("POST /native/copy", func(r nativeRequest) (string, error) { return "", system.copyText(r.Text) })
	offer("POST /native/open", func(r nativeRequest) (string, error) { return "", desktop.Open(r.URL) })
	offer("POST /native/running", func(nativeRequest) (string, error) {
		system.pageRuns()
		return "", nil
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		address, err := find()
		if err != nil {
			explain(w, fault.From(err).Text(s.Lang()))
			return
		}
		proxyTo(address).ServeHTTP(w, r)
	})
	return routes
}

// proxyTo signs the page's requests in, so that the page never holds the token.
func proxyTo(address apiclient.Address) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: address.Host})
			r.Out.Header.Del("Origin")
			r.Out.Header.Set("Authorization", "Bearer "+address.Token)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			reply(w, http.StatusBadGateway, fault.Wrap(err, "resident_silent"))
		},
	}
}

// explain stands in for the page. Wails shows a page only when its status is 200.
func explain(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">`+
		`<p style="font: 16px/1.6 system-ui; max-width: 36em; margin: 30vh auto">%s</p>`, html.EscapeString(text))
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
