package usage

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/store"
)

func TestWeeksBeginOnMondayAndBelongToOneProject(t *testing.T) {
	s := store.Open(t.TempDir())
	monday := time.Date(2027, 1, 4, 0, 0, 0, 0, time.Local)
	sunday := monday.Add(-time.Second)
	log := Of(s, store.Project{Slug: "shop"})
	require.NoError(t, log.Count(Overview, sunday))
	require.NoError(t, log.Count(Search, monday))
	require.NoError(t, log.Count(Search, monday))
	require.NoError(t, Of(s, store.Project{Slug: "shop", AttachedAt: monday}).Count(Search, monday))
	runs := []store.Run{{Kind: store.RunUpdate, StartedAt: sunday}, {Kind: store.RunJob, StartedAt: sunday}}

	weeks, err := log.Weeks(2, monday, runs)

	require.NoError(t, err)
	assert.Equal(t, []Week{{Monday: "2027-01-04", Searches: 2}, {Monday: "2026-12-28", Overviews: 1, Updates: 1}}, weeks)
}

func TestOldWeeksGoAndAnAgentThatLeftIsNotWaitedFor(t *testing.T) {
	s := store.Open(t.TempDir())
	log := Of(s, store.Project{Slug: "shop"})
	now := time.Now()
	for back := range weeksKept + 1 {
		require.NoError(t, log.Count(Search, now.AddDate(0, 0, -7*back)))
	}
	require.NoError(t, log.BeginWriting())

	require.NoError(t, Prune(s))

	weeks, err := log.Weeks(weeksKept+1, now, nil)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0}, []int{weeks[weeksKept-1].Searches, weeks[weeksKept].Searches})
	assert.True(t, log.Writing())
	require.NoError(t, os.Chtimes(log.markPath(), now, now.Add(-agentPatience)))
	assert.False(t, log.Writing())
}
