// Package fault is the one kind of error that people see. Its code names two catalogue
// texts: "error.<code>" gives the cause and "error.<code>.next" the next step.
package fault

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"aocitray/backend/i18n"
	"aocitray/backend/platform/atomicfile"
)

// Error is a failure that can be shown in either language, stored, and sent to the window.
type Error struct {
	Code string    `json:"code"`
	Args i18n.Args `json:"args,omitempty"`
	// Detail is the untranslated text of whatever failed underneath.
	Detail string `json:"detail,omitempty"`
	cause  error
}

// New makes an error from a code and name, value pairs.
func New(code string, pairs ...any) *Error {
	return &Error{Code: code, Args: i18n.Pairs(pairs...)}
}

// Wrap is New with an underlying cause, whose text becomes the detail.
func Wrap(cause error, code string, pairs ...any) *Error {
	e := New(code, pairs...)
	if cause != nil {
		e.cause = cause
		e.Detail = cause.Error()
	}
	return e
}

// OneOf refuses a value that is not among the allowed, and lists those. name is what the person calls it.
func OneOf[T ~string](name string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	var words []string
	for _, word := range allowed {
		words = append(words, string(word))
	}
	return New(ValueInvalid, "name", name, "value", value, "allowed", strings.Join(words, ", "))
}

// From gives any error a code. It returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if refused, ok := errors.AsType[*atomicfile.RefusedError](err); ok {
		return fromRefusedFile(refused)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &Error{Code: Cancelled, cause: err}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: TimedOut, cause: err}
	case isDiskFull(err):
		return Wrap(err, DiskFull)
	case errors.Is(err, fs.ErrPermission):
		return Wrap(err, AccessDenied)
	}
	return Wrap(err, Unexpected)
}

// Code returns the code of an error, or "" for nil.
func Code(err error) string {
	if err == nil {
		return ""
	}
	return From(err).Code
}

// Cause says what went wrong.
func (e *Error) Cause() i18n.Message {
	return i18n.Message{Key: "error." + e.Code, Args: e.Args}
}

// Next says what to do about it.
func (e *Error) Next() i18n.Message {
	return i18n.Message{Key: "error." + e.Code + ".next", Args: e.Args}
}

// Text gives the cause, the next step and any detail.
func (e *Error) Text(lang i18n.Lang) string {
	text := lang.Text(e.Cause()) + " " + lang.Text(e.Next())
	if e.Detail != "" {
		text += " (" + e.Detail + ")"
	}
	return text
}

func (e *Error) Error() string { return e.Text(i18n.English) }

func (e *Error) Unwrap() error { return e.cause }

// fromRefusedFile gives a code to what atomicfile reports. That package lies below this one, and has no codes.
func fromRefusedFile(refused *atomicfile.RefusedError) *Error {
	switch {
	case errors.Is(refused, atomicfile.ErrReadOnly):
		return New("file_read_only", "path", refused.Path)
	case errors.Is(refused, atomicfile.ErrUnfit):
		return New("file_unfit", "path", refused.Path, "megabytes", atomicfile.MaxReadMiB)
	default:
		return Wrap(refused.Reason, FileLocked, "path", refused.Path)
	}
}
