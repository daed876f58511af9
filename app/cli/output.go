package cli

import (
	"encoding/json"
	"errors"
	"fmt"

	"aocitray/backend/fault"
)

// print writes the command's one result: value as JSON with --json, and else what text writes.
func (s *session) print(value any, text func()) error {
	s.printed = true
	if !s.json {
		text()
		return nil
	}
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// say writes a line of the catalogue.
func (s *session) say(key string, pairs ...any) {
	s.line(s.lang.T(key, pairs...))
}

// line writes exactly one line, whatever the names in it hold.
func (s *session) line(text string) {
	fmt.Fprintln(s.stdout, escaped(text))
}

// lines writes a text that may have line ends of its own, such as a diff or another program's words.
func (s *session) lines(text string) { writeLines(s.stdout, text) }

func (s *session) blankLine() { s.line("") }

// aside writes to stderr, where it spoils no JSON.
func (s *session) aside(text string) { writeLines(s.stderr, text) }

// hint is aside for a line of the catalogue.
func (s *session) hint(key string, pairs ...any) {
	s.aside(s.lang.T(key, pairs...))
}

// warn names what could not be done, and makes the command end as failed.
func (s *session) warn(problems []*fault.Error) {
	for _, problem := range problems {
		s.exit = exitFailed
		s.aside(problem.Text(s.lang))
	}
}

// failure is the JSON of an error, with its texts in the person's language.
type failure struct {
	*fault.Error
	Message string `json:"message"`
	Next    string `json:"next"`
}

// fail reports the error that ended a command, and returns the exit status.
func (s *session) fail(problem *fault.Error) int {
	s.aside(problem.Text(s.lang))
	if !s.printed {
		document := map[string]failure{
			"error": {Error: problem, Message: s.lang.Text(problem.Cause()), Next: s.lang.Text(problem.Next())},
		}
		_ = s.print(document, func() {})
	}
	if problem.Code == fault.Usage || problem.Code == fault.ValueInvalid {
		return exitUsage
	}
	return exitFailed
}

// misused ends a command as a usageError does, but keeps the code that err has.
func (s *session) misused(err error) error {
	s.fail(fault.From(err))
	s.exit = exitUsage
	return nil
}

// asUsageError ends a command with the code "usage", and err's text as the reason.
func (s *session) asUsageError(err error) error {
	return usageError{errors.New(fault.From(err).Text(s.lang))}
}
