package engine

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/machinetest"
	"aocitray/backend/progress"
	"aocitray/backend/store"
)

func TestASupportBundleHoldsNoWordsThatATaskQuotes(t *testing.T) {
	e := New(store.Open(machinetest.Isolate(t).DataDir))
	ctx, end := e.Tasks.Begin(t.Context(), "1", "git.save")
	defer end()
	progress.Step(ctx, "step.hook_says", "words", "a line of source")
	e.Tasks.KeepFailure(TaskFailure{ID: "2", Problem: fault.New("private_still_indexed", "why", "a line of source")})

	bundle, err := e.SupportBundle(t.Context())
	require.NoError(t, err)
	files, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	require.NoError(t, err)
	snapshot, err := fs.ReadFile(files, "snapshot.json")
	require.NoError(t, err)
	assert.NotContains(t, string(snapshot), "a line of source")
	assert.Contains(t, string(snapshot), "step.hook_says")
	assert.NotEmpty(t, e.Tasks.Failures()[0].Problem.Args, "the window still has them")
}
