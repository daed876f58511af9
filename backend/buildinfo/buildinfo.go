// Package buildinfo holds what the build stamps into the programs with -ldflags -X.
package buildinfo

// Version is the version of AOCI Tray.
var Version = "0.1.0"
