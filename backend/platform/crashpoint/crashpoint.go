//go:build !crashpoints

// Package crashpoint marks the moments between steps on disk where the reliability tests
// kill the program or fail a write. Without the build tag "crashpoints" it does nothing.
package crashpoint

// Reach marks a moment. Treat its error as the failure of the step that follows.
func Reach(string) error { return nil }
