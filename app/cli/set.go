package cli

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/project/attach"
	"aocitray/backend/store"
)

func init() { register(setCommand) }

// projectKeys has, for each key of "set", how its value becomes a preference. A row only reads
// the text. Whether the value is allowed is judged by Configure, as it is for the window.
var projectKeys = map[string]func(prefs *attach.Preferences, value string) error{
	"auto_update":    readAutoUpdate,
	"monthly_tokens": readMonthlyTokens,

	"reading": func(prefs *attach.Preferences, value string) error {
		prefs.Reading = new(store.Reading(value))
		return nil
	},

	"notes": func(prefs *attach.Preferences, value string) error {
		prefs.Notes = new(store.NotesMode(value))
		return nil
	},

	"note_commands": func(prefs *attach.Preferences, value string) error {
		if value != "on" && value != "off" {
			return fault.New(fault.ValueInvalid, "name", "note_commands", "value", value, "allowed", "on, off")
		}
		prefs.NoteCommands = new(value == "on")
		return nil
	},
}

func setCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "set PROJECT KEY=VALUE...", Short: s.lang.T("command.set"), Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			prefs, err := readPreferences(args[1:])
			if err != nil {
				return err
			}
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			if err := s.agreeToAutoUpdate(command.Context(), &prefs.ConsentChange); err != nil {
				return err
			}
			if _, err := s.Projects.Configure(command.Context(), p, prefs); err != nil {
				return err
			}
			p, err = s.Store.Project(p.Slug)
			if err != nil {
				return err
			}
			return s.print(p, func() {
				s.say("cli.set", "project", p.Slug)
				if prefs.ConsentChange != (attach.ConsentChange{}) {
					s.printAutoTerms(p)
				}
			})
		},
	}
}

func readPreferences(pairs []string) (attach.Preferences, error) {
	var prefs attach.Preferences
	for _, pair := range pairs {
		key, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			return prefs, usageError{errors.New(pair + " is not KEY=VALUE")}
		}
		read, known := projectKeys[key]
		if !known {
			keys := strings.Join(slices.Sorted(maps.Keys(projectKeys)), ", ")
			return prefs, fault.New(fault.ValueInvalid, "name", "KEY", "value", key, "allowed", keys)
		}
		if err := read(&prefs, value); err != nil {
			return prefs, err
		}
	}
	return prefs, nil
}
