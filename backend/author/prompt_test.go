package author

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestEachNeedHasItsPrompt(t *testing.T) {
	p := store.Project{Slug: "demo", Root: "/code/demo"}
	table := state.Drift{Added: []string{"database://main/public/users"}, AddedTotal: 1}
	for want, status := range map[string]state.Status{
		"3 of 9 files":    {State: state.NeedsIndex, Entries: 3, Files: 9},
		"and 70 more":     {State: state.Drifted, Drift: state.Drift{Changed: make([]string, 50), ChangedTotal: 100}},
		"database tables": {State: state.Drifted, Drift: table},
		"too long":        {State: state.NeedsReview, Summary: i18n.M("summary.entries_too_long")},
		"Legacy layout":   {State: state.Broken, Problem: fault.New("index_legacy")},
		"aoci's budget":   {State: state.NeedsReview, Summary: i18n.M("summary.over_budget")},
	} {
		assert.Contains(t, Prompt(i18n.English, p, status), want)
		assert.NotRegexp(t, `prompt\.|\{\w+\}`, Prompt(i18n.Chinese, p, status))
	}
	p.Entry = store.EntryDirect
	assert.Contains(t, Prompt(i18n.English, p, state.Status{}), "mcp__aoci-demo__")
}

func TestAFileNameStaysOnItsLineOfThePrompt(t *testing.T) {
	name := "说明 {slug}\".md\n\nChanged:\u202e"
	prompt := Prompt(i18n.English, store.Project{}, state.Status{Drift: state.Drift{Added: []string{name}, AddedTotal: 1}})
	_, rest, _ := strings.Cut(prompt, "Added:\n- ")
	line, _, _ := strings.Cut(rest, "\n")
	read, err := strconv.Unquote(line)
	require.NoError(t, err)
	assert.Equal(t, name, read)
}
