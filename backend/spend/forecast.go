package spend

import (
	"cmp"
	"math"
	"slices"

	"aocitray/backend/store"
)

const (
	// A provider changes what stands behind a model's name, so only recent jobs count.
	recentJobs = 50
	// A small job thinks more for each entry than a large one, so those nearest in size count.
	nearestJobs = 5
	// One odd job must not make an estimate absurd.
	leastFactor, mostFactor = 0.25, 30
)

// Forecast is what a job is expected to take.
type Forecast struct {
	Tokens  Tokens
	Seconds int
	// Money is nil when the model has no price.
	Money *store.Money
	// LearnedFrom counts the finished jobs that corrected the reckoning.
	LearnedFrom int
}

// Forecast corrects a reckoning by how far off it was for similar jobs with the same model and
// effort. It is the same whenever it is asked, until another job ends or a price changes.
// If the history cannot be read, the reckoning stands.
func (l Ledger) Forecast(choice store.ModelChoice, reckoned store.Reckoning) Forecast {
	jobs, _ := l.Store.JobRuns()
	similar := similarJobs(jobs, choice, reckoned)
	input := typicalFactor(similar, func(job store.Run) (took, expected int64) {
		return job.InputTokens + job.CachedTokens, job.Reckoned.Input
	})
	output := typicalFactor(similar, func(job store.Run) (took, expected int64) {
		return job.OutputTokens, job.Reckoned.Output
	})
	pace := typicalFactor(similar, func(job store.Run) (took, expected int64) {
		return job.DurationMS, int64(job.Reckoned.Seconds) * 1000
	})
	cachedShare := median(similar, 0, func(job store.Run) float64 {
		return float64(job.CachedTokens) / float64(job.InputTokens+job.CachedTokens)
	})

	read := input * float64(reckoned.Input)
	forecast := Forecast{
		Tokens: Tokens{
			Input:  int64(math.Round(read * (1 - cachedShare))),
			Cached: int64(math.Round(read * cachedShare)),
			Output: int64(math.Round(output * float64(reckoned.Output))),
		},
		Seconds:     int(math.Ceil(pace * float64(reckoned.Seconds))),
		LearnedFrom: len(similar),
	}
	prices, _ := l.Prices()
	forecast.Money = prices.Quote(choice.Model, forecast.Tokens)
	return forecast
}

// similarJobs picks the finished jobs to learn from.
func similarJobs(jobs []store.Run, choice store.ModelChoice, reckoned store.Reckoning) []store.Run {
	var similar []store.Run
	for _, job := range slices.Backward(jobs) {
		sameModel := job.Model == choice.Model && job.ReasoningEffort == choice.ReasoningEffort
		measured := job.InputTokens > 0 && min(job.Reckoned.Input, job.Reckoned.Output, int64(job.Reckoned.Seconds)) > 0
		if sameModel && measured && job.Problem == nil && len(similar) < recentJobs {
			similar = append(similar, job)
		}
	}
	distance := func(job store.Run) float64 {
		return math.Abs(math.Log(float64(job.Reckoned.Input) / float64(reckoned.Input)))
	}
	slices.SortStableFunc(similar, func(a, b store.Run) int { return cmp.Compare(distance(a), distance(b)) })
	return similar[:min(len(similar), nearestJobs)]
}

// typicalFactor says how many times the reckoning jobs usually took.
func typicalFactor(jobs []store.Run, measure func(store.Run) (took, expected int64)) float64 {
	factor := median(jobs, 1, func(job store.Run) float64 {
		took, expected := measure(job)
		return float64(took) / float64(expected)
	})
	return min(max(factor, leastFactor), mostFactor)
}

// median takes the higher of two middle values.
func median(jobs []store.Run, withoutJobs float64, value func(store.Run) float64) float64 {
	if len(jobs) == 0 {
		return withoutJobs
	}
	var values []float64
	for _, job := range jobs {
		values = append(values, value(job))
	}
	slices.Sort(values)
	return values[len(values)/2]
}
