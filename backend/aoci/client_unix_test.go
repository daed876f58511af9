//go:build !windows

package aoci_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
)

func TestAReportInAnUnknownShapeIsNeverTakenForAnEmptyOne(t *testing.T) {
	program := aoci.Program{Path: filepath.Join(t.TempDir(), "aoci")}
	require.NoError(t, os.WriteFile(program.Path, []byte("#!/bin/sh\necho '{\"renamed\": {}}'\n"), 0o755))
	repo, ctx := program.In(t.TempDir()), t.Context()

	_, check := repo.Check(ctx)
	_, compare := repo.Compare(ctx, "primary")
	_, indexed := repo.Indexed(ctx)
	_, plan := repo.PlanScope(ctx, t.TempDir())

	for name, err := range map[string]error{"Check": check, "Compare": compare, "Indexed": indexed, "PlanScope": plan} {
		assert.Equal(t, "aoci_not_understood", fault.Code(err), name)
	}
}
