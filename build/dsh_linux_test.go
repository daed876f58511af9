package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTestsAreToldWhyDSHCannotRun(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	// A DSH that is named is not installed again.
	t.Setenv("AOCI_TRAY_TEST_DSH", dir)
	withNode := func(version string) []string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho v"+version+"\n"), 0o755))
		return prepareDSH()
	}
	for _, old := range []string{"20.19.2", "22.9.0", "22.18.9"} {
		want := "AOCI_TRAY_TEST_DSH_PROBLEM=this is Node " + old + ", and DSH needs 22.19.0 or later (https://nodejs.org)"
		assert.Equal(t, []string{want}, withNode(old))
	}
	for _, recent := range []string{"22.19.0", "24.0.0", "100.1.0"} {
		assert.Empty(t, withNode(recent))
	}
}
