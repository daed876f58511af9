package spend

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

// Total adds jobs up. Those that failed or were stopped count too: their tokens were spent.
type Total struct {
	Tokens
	Jobs    int `json:"jobs"`
	Written int `json:"written"`
	Reused  int `json:"reused"`
	// Automatic counts the input and output of updates by themselves, as their cap does.
	Automatic int64 `json:"automatic"`
	// Money is for the jobs whose model has a price. Unpriced counts the input and output of the others.
	Money    *store.Money `json:"money,omitempty"`
	Unpriced int64        `json:"unpriced"`
}

// Add counts one more job.
func (t *Total) Add(job store.Run, prices PriceList) {
	used := TokensOf(job)
	t.add(used)
	t.Jobs++
	t.Written += job.Written
	t.Reused += job.Reused
	if job.Trigger == store.TriggerAuto {
		t.Automatic += used.Input + used.Output
	}
	money := prices.CostOf(job)
	switch {
	case money == nil:
		t.Unpriced += used.Input + used.Output
	case t.Money == nil:
		t.Money = money
	default:
		t.Money.Amount += money.Amount
	}
}

// Month is a month of the local calendar, such as "2027-01".
type Month struct {
	Month string `json:"month"`
	Total
}

// Report has the months in which a job ran, newest first.
type Report struct {
	Months []Month `json:"months"`
}

func monthOf(at time.Time) string { return at.Local().Format("2006-01") }

// In returns the total of the month that a moment lies in.
func (r Report) In(at time.Time) Total {
	for _, month := range r.Months {
		if month.Month == monthOf(at) {
			return month.Total
		}
	}
	return Total{}
}

// Report adds up all jobs, also those of projects that have been removed.
func (l Ledger) Report() (Report, error) {
	jobs, err := l.Store.JobRuns()
	if err != nil {
		return Report{}, err
	}
	return l.ReportOf(jobs)
}

// ReportOf adds up the jobs among runs, such as one project's history.
func (l Ledger) ReportOf(runs []store.Run) (Report, error) {
	prices, err := l.Prices()
	months := map[string]Month{}
	for _, run := range runs {
		if run.Kind != store.RunJob {
			continue
		}
		name := monthOf(run.StartedAt)
		month := months[name]
		month.Month = name
		month.Add(run, prices)
		months[name] = month
	}
	report := Report{Months: slices.AppendSeq([]Month{}, maps.Values(months))}
	slices.SortFunc(report.Months, func(a, b Month) int { return cmp.Compare(b.Month, a.Month) })
	return report, err
}

// Priced returns the runs with their Money filled in.
func (l Ledger) Priced(runs ...store.Run) []store.Run {
	prices, _ := l.Prices()
	for i := range runs {
		runs[i].Money = prices.CostOf(runs[i])
	}
	return runs
}

// Sentence says what was spent. It gives money only if every token has a price.
func (t Total) Sentence(lang i18n.Lang) string {
	tokens := t.Input + t.Output
	switch {
	case tokens == 0:
		return lang.T("spend.nothing")
	case t.Money == nil || t.Unpriced > 0:
		return lang.T("spend.tokens", "tokens", tokens)
	}
	return lang.T("spend.money", "tokens", tokens, "money", Text(*t.Money))
}
