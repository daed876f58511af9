package monitor

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestEveryChosenDayHasExactlyOneCheckWhateverTheClocksDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for _, zone := range []string{"America/New_York", "Europe/Helsinki", "Australia/Lord_Howe", "America/Santiago", "Asia/Shanghai"} {
		place, err := time.LoadLocation(zone)
		require.NoError(t, err)
		for _, schedule := range []store.Schedule{
			store.Nightly(), {Hour: 2, Minute: 30}, {Hour: 1, Minute: 30}, {Hour: 0, Minute: 10},
			{Hour: random.IntN(11), Minute: random.IntN(60), Days: []time.Weekday{time.Sunday, time.Wednesday}},
		} {
			// 52 weeks, from noon to noon.
			start := time.Date(2026, 1, 1, 12, 0, 0, 0, place)
			p, status, checks := store.Project{Schedule: schedule, AttachedAt: start}, state.Status{}, 0
			for now := start; now.Before(start.AddDate(0, 0, 364)); now = now.Add(time.Duration(1+random.IntN(40)) * time.Minute) {
				if scheduledCheckDue(p, status, now) {
					status.ScheduledAt = now
					checks++
				}
			}
			want := 364
			if len(schedule.Days) > 0 {
				want = 52 * len(schedule.Days)
			}
			assert.Equal(t, want, checks, "%s %v", zone, schedule)
		}
	}
}

func TestAScheduleThatIsOffOrAClockThatWasWrong(t *testing.T) {
	now := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	assert.False(t, scheduledCheckDue(store.Project{Schedule: store.Schedule{Off: true}}, state.Status{}, now))
	assert.True(t, scheduledCheckDue(store.Project{Schedule: store.Nightly()}, state.Status{ScheduledAt: now.AddDate(10, 0, 0)}, now))
}
