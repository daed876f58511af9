// Package icon holds the app's icon. "go run ./build icons" renders it from build/icons/app.svg.
package icon

import _ "embed"

// PNG is the icon at 256 pixels.
//
//go:embed app.png
var PNG []byte
