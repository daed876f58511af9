package cli

import (
	"context"

	"github.com/spf13/cobra"

	"aocitray/backend/author"
	"aocitray/backend/engine"
	"aocitray/backend/spend"
	"aocitray/backend/store"
	"aocitray/backend/usage"
)

func (s *session) spendCommand() *cobra.Command {
	return newCommand("spend [PROJECT]", cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		if len(args) == 1 {
			return s.onProject(s.projectSpending)(ctx, args)
		}
		report, err := s.Spending.Report()
		if err != nil {
			return err
		}
		return s.print(report, func() { s.printMonths(report) })
	})
}

func (s *session) projectSpending(_ context.Context, p store.Project, _ []string) error {
	spending, err := s.SpendingOf(p)
	if err != nil {
		return err
	}
	return s.print(spending, func() {
		s.printMonths(spending.Report)
		s.printUse(spending)
	})
}

func (s *session) printMonths(report spend.Report) {
	if len(report.Months) == 0 {
		s.say("spend.no_jobs")
	}
	for _, month := range report.Months {
		s.say("spend.month", "month", month.Month, "jobs", month.Jobs, "input", month.Input, "cached", month.Cached, "output", month.Output)
		if month.Money != nil {
			s.line("  " + s.lang.T("spend.about", "money", spend.Text(*month.Money)))
		}
		if month.Money != nil && month.Unpriced > 0 {
			s.line("  " + s.lang.T("spend.unpriced", "tokens", month.Unpriced))
		}
	}
}

func (s *session) printUse(spending engine.ProjectSpending) {
	s.blankLine()
	for i, week := range spending.Weeks {
		isThisWeek := i == 0
		if isThisWeek || week != (usage.Week{Monday: week.Monday}) {
			s.say("use.week", "monday", week.Monday, "overviews", week.Overviews, "searches", week.Searches, "updates", week.Updates)
		}
	}
	s.printReading(spending.Reading)
}

func (s *session) printReading(reading spend.ReadingCost) {
	if reading.Money == nil {
		s.say("use.reading", "tokens", reading.Tokens)
	} else {
		s.say("use.reading_money", "tokens", reading.Tokens, "money", spend.Text(*reading.Money))
	}
}

// printForecast follows a line with an estimate's tokens.
func (s *session) printForecast(cost author.Cost) {
	if cost.Money != nil {
		s.say("spend.estimate", "money", spend.Text(*cost.Money))
	}
	if cost.LearnedFrom > 0 {
		s.say("spend.learned", "count", cost.LearnedFrom)
	}
}

// printSpent says what a job took, if it asked a model.
func (s *session) printSpent(job store.Run) {
	if job.Tokens == 0 {
		return
	}
	s.say("spend.job", "input", job.InputTokens, "cached", job.CachedTokens, "output", job.OutputTokens,
		"seconds", (job.DurationMS+999)/1000, "reused", job.Reused)
	if job.Money != nil {
		s.say("spend.about", "money", spend.Text(*job.Money))
	}
}
