package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/spend"
	"aocitray/backend/store"
)

// Each of 20 projects has a check and a job every night, and twenty checks after edits on each of
// the last 30 days.
func BenchmarkSpendWithAYearOfRuns(b *testing.B) {
	const projects, days = 20, 365
	m := installedMachine(b, aocitest.StandIn(b))
	m.settledIn(1)
	runs, err := m.Store.Runs("app0")
	require.NoError(b, err)
	check := runs[0]
	job := check
	job.Kind, job.Model = store.RunJob, "deepseek-flash"
	job.Tokens, job.InputTokens, job.OutputTokens = 3000, 2500, 500

	var history []byte
	for daysAgo := range days {
		add := func(run store.Run, project, count int) {
			run.Project = fmt.Sprint("app", project)
			run.StartedAt = time.Now().AddDate(0, 0, -daysAgo)
			line, _ := json.Marshal(run)
			history = append(history, slices.Repeat(append(line, '\n'), count)...)
		}
		for project := range projects {
			add(check, project, 1)
			add(job, project, 1)
			if daysAgo < 30 {
				add(check, project, 20)
			}
		}
	}
	require.NoError(b, os.WriteFile(m.Store.Path(store.RunsFile), history, 0o600))

	var report spend.Report
	require.NoError(b, json.Unmarshal([]byte(m.Run("spend", "--json").Stdout), &report))
	jobs := 0
	for _, month := range report.Months {
		jobs += month.Jobs
	}
	require.Equal(b, projects*days, jobs)

	timed := func(args ...string) float64 {
		return quantile(0.5, 15, func() float64 {
			return millisecondsUntil(b, time.Now(), func() bool { return m.Run(args...).Exit == 0 })
		})
	}
	start, all, one := timed("--version"), timed("spend", "--json"), timed("spend", "app0", "--json")
	b.ReportMetric(float64(len(history))/(1<<20), "history-MiB")
	b.ReportMetric(start, "bare-start-ms")
	b.ReportMetric(all, "all-projects-ms")
	b.ReportMetric(one, "one-project-ms")
	assert.Less(b, all, 200.0)
}
