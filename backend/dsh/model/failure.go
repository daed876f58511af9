package model

import (
	"fmt"
	"strings"
	"time"

	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
)

// Trouble says what can be done about a request that failed.
type Trouble int

// The kinds of trouble.
const (
	// Rejected is a request that the provider will not take as it is. Others may pass.
	Rejected Trouble = iota
	// TooLong is a request that does not fit the model.
	TooLong
	// Crowded asks for fewer requests at once.
	Crowded
	// Passing is a server or network error, worth another try.
	Passing
	// Lasting is a missing key or spent quota. No request will pass until a person acts.
	Lasting
)

// Failure is a request that DSH or the provider refused.
type Failure struct {
	Trouble Trouble
	// RetryAfter is the pause that the provider asked for, if any.
	RetryAfter time.Duration
	// Problem is what to tell the person.
	Problem *fault.Error
}

func (f *Failure) Error() string { return f.Problem.Error() }

func (f *Failure) Unwrap() error { return f.Problem }

// finish is how DSH says that a request ended.
type finish struct {
	Failure *struct {
		Code         string  `json:"code"`
		Message      string  `json:"message"`
		RetryAfterMS float64 `json:"providerRetryAfterMs"`
	} `json:"failure"`
}

// err is nil also for an answer that reached the model's length limit: its whole lines are good.
func (f finish) err() error {
	if f.Failure == nil {
		return nil
	}
	reason := shorten(f.Failure.Code + ": " + f.Failure.Message)
	failure := &Failure{RetryAfter: time.Duration(f.Failure.RetryAfterMS) * time.Millisecond}
	switch f.Failure.Code {
	case "MISSING_CREDENTIAL", "ACCOUNT_SIGN_IN_REQUIRED", "ACCOUNT_SIGNED_OUT":
		failure.Trouble, failure.Problem = Lasting, fault.New("job_no_key")
	case "AUTH", "INVALID_CREDENTIAL", "ACCOUNT_TOKEN_INVALID":
		// The provider's own words may quote the key, so they are dropped.
		failure.Trouble, failure.Problem = Lasting, fault.New("job_key_refused")
	case "QUOTA", "ACCOUNT_QUOTA":
		failure.Trouble, failure.Problem = Lasting, fault.New("job_no_quota")
	case "RATE_LIMIT":
		failure.Trouble, failure.Problem = Crowded, fault.Wrap(reason, "job_provider_down")
	case "SERVER", "TRANSPORT", "TIMEOUT", "STREAM_CLOSED", "EMPTY_RESPONSE", "MALFORMED_RESPONSE":
		failure.Trouble, failure.Problem = Passing, fault.Wrap(reason, "job_provider_down")
	case "CONTEXT_WINDOW_EXCEEDED":
		failure.Trouble, failure.Problem = TooLong, fault.Wrap(reason, "job_dsh_failed")
	default:
		failure.Trouble, failure.Problem = Rejected, fault.Wrap(reason, "job_dsh_failed")
	}
	return failure
}

var (
	// DSH begins its own complaints so. The lines that follow name the plugins that failed.
	complaintStart = lazy.Regexp(`(?m)^(?:\w*Error: )?dsh: |^error: `)
	noise          = lazy.Regexp(`(?m)^(?:\s+at |dsh: warning: |Node\.js v).*$`)
)

// explainExit keeps DSH's reason for ending.
func explainExit(err error, stderr string) error {
	if err != nil {
		return fault.Wrap(err, "job_dsh_failed")
	}
	stderr = noise().ReplaceAllString(stderr, "")
	if start := complaintStart().FindStringIndex(stderr); start != nil {
		stderr = stderr[start[0]:]
	}
	return fault.Wrap(shorten(stderr), "job_dsh_failed")
}

// shorten makes somebody else's words fit on one line of a dialog.
func shorten(text string) error {
	return fmt.Errorf("%.400s", strings.Join(strings.Fields(text), " "))
}

// tail keeps the end of a stream that can run for hours.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 32 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-most):]
	return len(p), nil
}
