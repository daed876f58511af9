package git

import (
	"context"
	"strconv"
	"strings"
)

// LogLine is one line of the log.
type LogLine struct {
	// ID is abbreviated, and Date is as in 2027-01-31.
	ID, Date, Subject string
}

// Latest returns the newest commits of the current branch. There are none before the first.
func (r Repo) Latest(ctx context.Context, count int) ([]LogLine, error) {
	lines, err := r.List(ctx, "log", "-z", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
		"--max-count="+strconv.Itoa(count), "--format=%h %cs %s", "HEAD", "--")
	commits := make([]LogLine, len(lines))
	for i, line := range lines {
		id, rest, _ := strings.Cut(line, " ")
		date, subject, _ := strings.Cut(rest, " ")
		commits[i] = LogLine{ID: id, Date: date, Subject: subject}
	}
	return commits, err
}
