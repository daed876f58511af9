package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/project/attach"
	"aocitray/backend/store"
)

func (s *session) setCommand() *cobra.Command {
	return newCommand("set PROJECT KEY=VALUE...", cobra.MinimumNArgs(2), s.onProject(s.set))
}

func (s *session) set(ctx context.Context, p store.Project, pairs []string) error {
	var prefs attach.Preferences
	for _, pair := range pairs {
		if err := readPreference(&prefs, pair); err != nil {
			return err
		}
	}
	if err := s.agreeToAutoUpdate(ctx, &prefs.ConsentChange); err != nil {
		return err
	}
	if _, err := s.Projects.Configure(ctx, p, prefs); err != nil {
		return err
	}
	changed, err := s.Store.Project(p.Slug)
	if err != nil {
		return err
	}
	return s.print(changed, func() {
		s.say("cli.set", "project", p.Slug)
		if prefs.ConsentChange != (attach.ConsentChange{}) {
			s.printAutoTerms(changed)
		}
	})
}

// readPreference only reads the text. Configure judges whether the value is allowed, as it does for the window.
func readPreference(prefs *attach.Preferences, pair string) error {
	key, value, isPair := strings.Cut(pair, "=")
	if !isPair {
		return usageError{errors.New(pair + " is not KEY=VALUE")}
	}
	switch key {
	case "auto_update":
		prefs.AutoUpdate = new(store.AutoMode(value))
	case "monthly_tokens":
		tokens, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return fault.New(fault.ValueInvalid, "name", key, "value", value, "allowed", "0, 1, 2, …")
		}
		prefs.MonthlyTokens = &tokens
	case "note_commands":
		prefs.NoteCommands = new(value == "on")
		return fault.OneOf(key, value, "on", "off")
	case "notes":
		prefs.Notes = new(store.NotesMode(value))
	case "reading":
		prefs.Reading = new(store.Reading(value))
	default:
		return fault.OneOf("KEY", key, "auto_update", "monthly_tokens", "note_commands", "notes", "reading")
	}
	return nil
}

// agreeToAutoUpdate names the account in a change that turns updating by itself on. Typing the
// command is the consent. Where DSH cannot say, the mode is stored and nothing will be spent.
func (s *session) agreeToAutoUpdate(ctx context.Context, change *attach.ConsentChange) error {
	if change.AutoUpdate == nil || *change.AutoUpdate == store.AutoOff {
		return nil
	}
	// A mistyped value is refused before DSH is started.
	if err := change.Check(); err != nil {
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
		s.lines(fault.New("auto_account_unconfirmed").Text(s.lang))
	} else {
		s.say("job.plan.account", "model", p.AutoAccount.Choice.Model, "account", s.lang.Text(p.AutoAccount.Name))
	}
	s.say("auto.terms.source")
	s.say("auto.terms.git")
	if p.Schedule.Off {
		s.say("auto.no_schedule")
	}
}
