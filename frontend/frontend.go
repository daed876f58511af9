// Package frontend holds the built page of the window.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Page returns the files that Vite built.
func Page() fs.FS {
	page, _ := fs.Sub(dist, "dist")
	return page
}
