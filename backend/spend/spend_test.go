package spend

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

const flash = "deepseek-flash"

var (
	beijing = time.FixedZone("Beijing", 8*60*60)
	// A Tuesday.
	peak = time.Date(2027, 1, 12, 10, 0, 0, 0, beijing)
)

func newBook(t *testing.T, currency store.Currency, jobs ...store.Run) Ledger {
	b := Ledger{Store: store.Open(t.TempDir())}
	b.use(t, currency)
	for _, job := range jobs {
		require.NoError(t, b.Store.AppendRun(job))
	}
	return b
}

func (b Ledger) use(t *testing.T, currency store.Currency) {
	require.NoError(t, b.Store.Settings.Update(func(s *store.Settings) { s.Jobs.Currency = string(currency) }))
}

func job(model string, at time.Time, input, cached, output int64) store.Run {
	return store.Run{
		Kind: store.RunJob, Model: model, StartedAt: at,
		Tokens: input + output, InputTokens: input, CachedTokens: cached, OutputTokens: output,
	}
}

func TestAJobIsPricedAtTheHourWhenItBegan(t *testing.T) {
	b := newBook(t, store.Yuan)
	for after, want := range map[time.Duration]float64{
		0: 10.04, 2 * time.Hour: 5.02, 4 * time.Hour: 10.04, 8 * time.Hour: 5.02, -61 * time.Minute: 5.02, 4 * 24 * time.Hour: 5.02,
	} {
		priced := b.Priced(job(flash, peak.Add(after), million, million, million))
		assert.InDelta(t, want, priced[0].Money.Amount, 1e-9, after)
	}
}

func TestMonthsCountFailedJobsAndSayWhatHasNoPrice(t *testing.T) {
	failed := job(flash, peak, million, 0, 0)
	failed.Problem, failed.Trigger = fault.New(fault.JobStopped), store.TriggerAuto
	early := store.Run{Kind: store.RunJob, StartedAt: peak.AddDate(0, -1, 0), Tokens: 70}
	check := store.Run{Kind: store.RunCheck, Project: "job", StartedAt: peak}
	b := newBook(t, store.Dollars, early, failed, check, job("local", peak, 5, 6, 7), job(flash, peak, 0, 0, million))

	report, err := b.Report()

	require.NoError(t, err)
	january := Total{
		Tokens: Tokens{Input: million + 5, Cached: 6, Output: million + 7}, Jobs: 3, Automatic: million,
		Money: &store.Money{Amount: 1.5, Currency: store.Dollars}, Unpriced: 12,
	}
	december := Total{Tokens: Tokens{Input: 70}, Jobs: 1, Unpriced: 70}
	assert.Equal(t, []Month{{"2027-01", january}, {"2026-12", december}}, report.Months)
	assert.Equal(t, "Spent: 2000012 tokens.", report.In(peak).Sentence(i18n.English), "half a sum is not shown as the whole")
}

func TestThePersonsPricesHoldInTheirCurrencyUntilTakenBack(t *testing.T) {
	b := newBook(t, store.Yuan)
	quote := func() *store.Money {
		prices, err := b.Prices()
		require.NoError(t, err)
		return prices.Quote(flash, Tokens{Input: million})
	}
	assert.Equal(t, "price_out_of_range", fault.Code(b.SetPrice(Price{Model: flash, Cached: -1})))
	assert.Equal(t, "price_no_model", fault.Code(b.SetPrice(Price{Model: " ", Input: 1})))
	require.NoError(t, b.SetPrice(Price{Model: " " + flash, Input: 7}))
	assert.Equal(t, "¥7.00", Text(*quote()))

	prices, _ := b.Prices()
	assert.Equal(t, []string{"¥7.00", "¥27.00"}, []string{Text(*prices.DearestMillion(flash)), Text(*prices.DearestMillion("deepseek-v4-pro"))})

	saved, err := os.ReadFile(b.own().Path())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(b.own().Path(), []byte("\ufeff"+strings.ReplaceAll(string(saved), "\n", " \r\n")), 0o600))
	assert.Equal(t, "¥7.00", Text(*quote()), "as Notepad saves it")

	b.use(t, store.Dollars)
	assert.Equal(t, "$0.30", Text(*quote()))
	b.use(t, store.Yuan)
	require.NoError(t, b.SetPrice(Price{Model: flash}))
	assert.Nil(t, quote())
	require.NoError(t, b.ForgetPrice(flash))
	assert.Equal(t, "¥2.00", Text(*quote()))
}

func TestAForecastLearnsFromLikeJobsAlone(t *testing.T) {
	small := store.Reckoning{Input: 4000, Output: 400, Seconds: 20}
	large := store.Reckoning{Input: million, Output: 40_000, Seconds: 100}
	took := func(plain store.Reckoning, outputFactor int64) store.Run {
		run := job(flash, peak, plain.Input*9/8, plain.Input*3/8, plain.Output*outputFactor)
		run.Reckoned, run.DurationMS = plain, int64(plain.Seconds)*2000
		return run
	}
	failed, thoughtful, other := took(small, 25), took(small, 25), took(small, 25)
	failed.Problem, thoughtful.ReasoningEffort, other.Model = fault.New(fault.JobStopped), "max", "other"
	b := newBook(t, store.Yuan, failed, thoughtful, other)
	choice := store.ModelChoice{Model: flash}

	first := b.Forecast(choice, small)
	assert.Equal(t, []any{Tokens{Input: 4000, Output: 400}, 20, 0}, []any{first.Tokens, first.Seconds, first.LearnedFrom})

	require.NoError(t, b.Store.AppendRun(took(small, 1000)))
	assert.EqualValues(t, mostFactor*400, b.Forecast(choice, small).Tokens.Output)
	for range nearestJobs - 1 {
		require.NoError(t, b.Store.AppendRun(took(small, 8)))
		require.NoError(t, b.Store.AppendRun(took(large, 2)))
	}
	learned := b.Forecast(choice, small)
	assert.Equal(t, []any{Tokens{Input: 4500, Cached: 1500, Output: 3200}, 40}, []any{learned.Tokens, learned.Seconds})
	assert.EqualValues(t, 80_000, b.Forecast(choice, large).Tokens.Output, "a build learns from builds")
}
