// Package browsertest drives the window's page in a real browser, against the real resident.
//
// Each test prepares a scratch account and runs one script of frontend/e2e. The page must have
// been built, which "go run ./build test" does. With AOCI_TRAY_TEST_PICTURES set to a folder,
// the scripts save a picture of every screen there.
package browsertest
