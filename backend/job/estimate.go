// Package job has DSH's model build or update a project's index, after a person has agreed to the cost.
package job

const (
	// aoci hands out this many files at a time.
	entriesPerRound = 20
	linesPerHour    = 200_000

	// Instructions, tool descriptions and aoci's rules, which open every conversation.
	tokensToBegin = 30_000
	// A line of source, with its line number.
	tokensPerLine = 14
	// A file's place in a batch, the call that reads it, the model's reasoning and the entry.
	tokensPerEntry = 900
	tokensPerRound = 4_000
	// What aoci itself reckons for one line of the index.
	tokensPerIndexLine = 110
)

// Cost is the rough price of a job.
type Cost struct {
	Entries int `json:"entries"`
	Rounds  int `json:"rounds"`
	// Tokens counts what the model reads for the first time and what it writes.
	// Repeats that the provider serves from its cache are left out.
	Tokens  int64 `json:"tokens"`
	Minutes int   `json:"minutes"`
}

// Estimate prices the entries of files that hold this many lines in all.
func Estimate(files, lines int) Cost {
	if files == 0 {
		return Cost{}
	}
	rounds := ceilDiv(files, entriesPerRound)
	return Cost{
		Entries: files, Rounds: rounds,
		Tokens:  tokensToBegin + int64(lines)*tokensPerLine + int64(files)*tokensPerEntry + int64(rounds)*tokensPerRound,
		Minutes: max(ceilDiv(lines*60, linesPerHour), rounds+1),
	}
}

// readingIndex adds the existing index, which aoci has the model read before it writes.
func (c Cost) readingIndex(entries int) Cost {
	c.Tokens += int64(entries) * tokensPerIndexLine
	return c
}

// allowance is how far a job may go before the person is asked again.
func (c Cost) allowance() Cost {
	c.Tokens += c.Tokens / 2
	c.Minutes += ceilDiv(c.Minutes, 2)
	return c
}

func ceilDiv(n, by int) int { return (n + by - 1) / by }
