package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// report reads the output of "go test -json". It shows failures in full as they come, and ends
// with what was skipped, and why.
type report struct {
	out io.Writer
	// partial is the start of a line whose end has not come yet.
	partial []byte
	// printed holds the output of the tests that are still running.
	printed        map[testID]string
	passed, failed int
	// failedIn holds the packages in which a failure has been counted.
	failedIn map[string]bool
	// skipped lists the tests by their reason.
	skipped map[string][]string
}

type testID struct{ Package, Test string }

type testEvent struct {
	testID
	Action, Output string
	Elapsed        float64
}

var logLine = regexp.MustCompile(`(?m)^\s+\S+\.go:\d+: (.*)$`)

func newReport(out io.Writer) *report {
	return &report{out: out, printed: map[testID]string{}, failedIn: map[string]bool{}, skipped: map[string][]string{}}
}

func (r *report) Write(data []byte) (int, error) {
	r.partial = append(r.partial, data...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		r.partial = rest
		var event testEvent
		if json.Unmarshal(line, &event) != nil {
			event = testEvent{Action: "build-output", Output: string(line) + "\n"}
		}
		r.take(event)
	}
}

func (r *report) take(e testEvent) {
	switch e.Action {
	case "build-output":
		fmt.Fprint(r.out, e.Output)
	case "output":
		r.printed[e.testID] += e.Output
	case "pass", "fail", "skip":
		if e.Test == "" {
			r.endPackage(e)
		} else {
			r.endTest(e)
		}
	}
}

func (r *report) endTest(e testEvent) {
	printed := r.printed[e.testID]
	delete(r.printed, e.testID)
	switch e.Action {
	case "pass":
		r.passed++
	case "fail":
		r.failed++
		r.failedIn[e.Package] = true
		fmt.Fprint(r.out, printed)
	case "skip":
		reason := skipReason(printed)
		r.skipped[reason] = append(r.skipped[reason], strings.TrimPrefix(e.Package, "aocitray/")+"."+e.Test)
	}
}

// skipReason is the last thing that a skipped test logged.
func skipReason(printed string) string {
	logged := logLine.FindAllStringSubmatch(printed, -1)
	if len(logged) == 0 {
		return "no reason given"
	}
	return logged[len(logged)-1][1]
}

func (r *report) endPackage(e testEvent) {
	switch e.Action {
	case "pass":
		fmt.Fprintf(r.out, "ok  \t%s\t%.1fs\n", e.Package, e.Elapsed)
	case "fail":
		// A test that crashed or timed out has no ending of its own.
		for id, printed := range r.printed {
			if id.Package == e.Package && id.Test != "" {
				fmt.Fprint(r.out, printed)
			}
		}
		fmt.Fprint(r.out, r.printed[e.testID])
		if !r.failedIn[e.Package] {
			r.failed++
		}
	}
}

// finish prints the totals, and reports whether tests ran and none failed.
func (r *report) finish() bool {
	skipped := 0
	for _, reason := range slices.Sorted(maps.Keys(r.skipped)) {
		skipped += len(r.skipped[reason])
		fmt.Fprintf(r.out, "Skipped: %s\n    %s\n", reason, strings.Join(r.skipped[reason], "\n    "))
	}
	fmt.Fprintf(r.out, "%d passed, %d failed, %d skipped\n", r.passed, r.failed, skipped)
	return r.failed == 0 && r.passed > 0
}
