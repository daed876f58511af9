package api

import (
	"cmp"
	"io/fs"
	"net/http"
	"path"
)

// contentTypes has every kind of file in the page. Go would look them up in Windows' registry, where
// other programs leave wrong ones, and a browser refuses a script or a style sheet of the wrong type.
var contentTypes = map[string]string{
	".html":  "text/html; charset=utf-8",
	".js":    "text/javascript; charset=utf-8",
	".css":   "text/css; charset=utf-8",
	".svg":   "image/svg+xml",
	".png":   "image/png",
	".woff2": "font/woff2",
}

// servePage serves the window's files.
func servePage(files fs.FS) http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ending := cmp.Or(path.Ext(r.URL.Path), ".html")
		w.Header().Set("Content-Type", cmp.Or(contentTypes[ending], "application/octet-stream"))
		server.ServeHTTP(w, r)
	})
}
