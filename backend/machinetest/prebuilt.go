package machinetest

import (
	"os"
	"path/filepath"
	"testing"
)

// Prebuilt is Build for tests in *_windows_test.go files, which also run under Wine, where there
// is no go tool. Write both arguments as string literals: the Wine run finds the call in the
// source and builds the program beforehand.
func Prebuilt(t testing.TB, pkg, name string) string {
	t.Helper()
	if dir := os.Getenv("AOCI_TRAY_TEST_PROGRAMS"); dir != "" {
		return filepath.Join(dir, name)
	}
	return Build(t, Program{Package: pkg, Name: name})
}
