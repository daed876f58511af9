package cli

import (
	"context"
	"strconv"

	"aocitray/backend/fault"
	"aocitray/backend/project/attach"
	"aocitray/backend/store"
)

func readAutoUpdate(prefs *attach.Preferences, value string) error {
	prefs.AutoUpdate = new(store.AutoMode(value))
	return nil
}

func readMonthlyTokens(prefs *attach.Preferences, value string) error {
	tokens, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return fault.New(fault.ValueInvalid, "name", "monthly_tokens", "value", value, "allowed", "0, 1, 2, …")
	}
	prefs.MonthlyTokens = &tokens
	return nil
}

// agreeToAutoUpdate names the account in a change that turns updating by itself on. Typing the
// command is the consent. Where DSH cannot say, the mode is stored and nothing will be spent.
func (s *session) agreeToAutoUpdate(ctx context.Context, change *attach.ConsentChange) error {
	if err := change.Check(); err != nil || change.AutoUpdate == nil || *change.AutoUpdate == store.AutoOff {
		return err
	}
	account, err := s.AutoUpdates.Account(ctx)
	if err != nil {
		s.aside(fault.From(err).Text(s.lang))
		return ctx.Err()
	}
	change.AutoAccount = &account
	return nil
}

// printAutoTerms says what the person has agreed to.
func (s *session) printAutoTerms(p store.Project) {
	if !p.UpdatesByItself() {
		return
	}
	s.say("auto.mode." + string(p.AutoUpdate))
	s.say("auto.terms.cap", "cap", p.Cap())
	if p.AutoAccount == nil {
		s.line(fault.New("auto_account_unconfirmed").Text(s.lang))
	} else {
		s.say("job.plan.account", "model", p.AutoAccount.Choice.Model, "account", s.lang.Text(p.AutoAccount.Name))
	}
	s.say("auto.terms.source")
	s.say("auto.terms.git")
	if p.Schedule.Off {
		s.say("auto.no_schedule")
	}
}
