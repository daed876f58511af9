package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/machinetest"
	"aocitray/backend/platform/proc"
)

func TestACommandSaysThatItSetADamagedFileAside(t *testing.T) {
	tray, data := updatableTray(t), machinetest.Isolate(t).DataDir
	require.NoError(t, os.MkdirAll(data, 0o700))
	for _, name := range []string{"settings.json", "projects.json"} {
		require.NoError(t, os.WriteFile(filepath.Join(data, name), []byte(`{"format": 1,}`), 0o600))
		result, err := proc.Run(t.Context(), proc.Spec{Path: tray, Args: []string{"status", "--json"}})
		require.NoError(t, err)
		assert.Contains(t, string(result.Stderr), name+".damaged-")
		assert.True(t, json.Valid(result.Stdout))
	}
}
