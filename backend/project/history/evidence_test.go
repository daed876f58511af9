package history

import (
	"archive/zip"
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func addCheck(t *testing.T, s *Service, at time.Time) store.Run {
	run := store.NewRun("shop", store.RunCheck, store.TriggerPerson)
	run.StartedAt = at
	require.NoError(t, s.Add(Evidence{Run: run}))
	return run
}

func TestDamagedEvidenceIsLeftOutOfAnExport(t *testing.T) {
	s, p := New(store.Open(t.TempDir())), store.Project{Slug: "shop"}
	for _, size := range []int64{0, 20} {
		damaged := addCheck(t, s, time.Now())
		require.NoError(t, os.Truncate(s.evidencePath(p.Slug, damaged.ID), size))
	}
	whole := addCheck(t, s, time.Now())

	var out bytes.Buffer
	require.NoError(t, s.Export(p, &out))
	exported, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	require.NoError(t, err)
	require.Len(t, exported.File, 2)
	assert.Equal(t, "evidence/"+whole.ID+".json", exported.File[1].Name)
}

func TestRunsAreTheProjectsOwnWhateverTheClockDid(t *testing.T) {
	s, now := New(store.Open(t.TempDir())), time.Now()
	ahead := now.AddDate(1, 0, 0)
	count := func(attachedAt time.Time) int {
		runs, err := s.Runs(store.Project{Slug: "shop", AttachedAt: attachedAt})
		require.NoError(t, err)
		return len(runs)
	}
	addCheck(t, s, now.Add(-time.Hour))
	assert.Equal(t, 0, count(now), "that run was an earlier project's")
	assert.Equal(t, 1, count(ahead), "attached while the clock was ahead, and checked only afterwards")

	addCheck(t, s, ahead)
	addCheck(t, s, now)
	assert.Equal(t, 2, count(ahead))
}
