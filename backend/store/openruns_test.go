package store

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOpenRunReachesTheHistoryOnceHoweverItsProcessEnds(t *testing.T) {
	for _, ending := range []struct {
		name string
		end  func(*OpenRun, Run) error
	}{
		{"finished", (*OpenRun).Finish},
		{"killed", func(o *OpenRun, _ Run) error {
			o.unlock()
			return nil
		}},
		{"killed while finishing", func(o *OpenRun, run Run) error {
			o.unlock()
			return o.store.AppendRun(run)
		}},
	} {
		t.Run(ending.name, func(t *testing.T) {
			s, run := Open(t.TempDir()), NewRun("shop", RunUpdate, TriggerAgent)
			afterRecovery := func() []Run {
				require.NoError(t, s.RecoverRuns())
				runs, err := s.Runs("shop")
				require.NoError(t, err)
				return runs
			}
			open := s.OpenRun(run.ID)
			for _, written := range []int{20, 40} {
				run.Written = written
				require.NoError(t, open.Save(run))
			}
			assert.Empty(t, afterRecovery(), "its process is alive")

			require.NoError(t, ending.end(open, run))
			runs := afterRecovery()
			require.Len(t, runs, 1)
			assert.Equal(t, 40, runs[0].Written)
			left, _ := os.ReadDir(s.Path(OpenRunsFolder))
			assert.Empty(t, left)
		})
	}
}
