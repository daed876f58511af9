// Package bridge holds our DSH plugin, and reads what the plugin says about itself.
package bridge

import _ "embed"

//go:embed bridge.mjs
var source []byte

// Source returns the plugin, to be saved as a file whose name ends in ".mjs".
func Source() []byte { return source }

// Config returns the config of the plugin's row. The plugin reads the projects from dataDir,
// so the row stays the same as they come and go. It runs program for what it cannot do itself.
// untested lets it alter messages on any DSH.
func Config(dataDir, program string, untested bool) map[string]any {
	return map[string]any{"dataDir": dataDir, "program": program, "untested": untested}
}
