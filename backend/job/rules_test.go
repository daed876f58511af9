package job

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func TestTheEstimateIsAnHourPer200000LinesAndGrowsWithTheWork(t *testing.T) {
	cost := Estimate(1000, 200_000)
	assert.Equal(t, []int{1000, 50, 60}, []int{cost.Entries, cost.Rounds, cost.Minutes})
	assert.Zero(t, Estimate(0, 0))
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		files, lines := 1+random.IntN(5000), random.IntN(2_000_000)
		less, more := Estimate(files, lines), Estimate(files+1+random.IntN(99), lines+random.IntN(99))
		require.Less(t, less.Tokens, more.Tokens)
		require.LessOrEqual(t, less.Minutes, more.Minutes)
	}
}

func TestWithoutTokenCountsTheTimeOfEarlierConversationsEndsAJob(t *testing.T) {
	j := &job{
		Runner: &Runner{Store: store.Open(t.TempDir())}, work: workspace(t.TempDir()), consent: Consent{Cost: Cost{Minutes: 10}},
		project: store.Project{Slug: "demo"}, run: store.Run{Written: 1}, elapsed: 15 * time.Minute,
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	assert.Equal(t, "job_over_estimate", fault.Code(j.watch(ctx, nil)))
}

func TestWorkLeftInAHalfBuiltIndexWithDrift(t *testing.T) {
	// Of ten files, one is new and three have entries, one of them stale. Two more entries lost their files.
	drift := state.Drift{AddedTotal: 1, ChangedTotal: 1, RemovedTotal: 2}
	assert.Equal(t, 7+1+2, workLeft(state.Status{State: state.NeedsIndex, Files: 10, Entries: 5, Drift: drift}))
}

func TestEachNeedHasItsPrompt(t *testing.T) {
	p := store.Project{Slug: "demo", Root: "/code/demo"}
	table := state.Drift{Added: []string{"database://main/public/users"}, AddedTotal: 1}
	for want, status := range map[string]state.Status{
		"3 of 9 files":    {State: state.NeedsIndex, Entries: 3, Files: 9},
		"and 70 more":     {State: state.Drifted, Drift: state.Drift{Changed: make([]string, 50), ChangedTotal: 100}},
		"database tables": {State: state.Drifted, Drift: table},
		"was interrupted": {State: state.Broken, BusySince: time.Now()},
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

func TestTheAccountIsNamedOnlyWhenItIsKnown(t *testing.T) {
	both := []string{keyProvider, accountProvider, "other"}
	choice := func(provider string) Choice { return Choice{provider, "m"} }
	for _, c := range []struct {
		answer         probeAnswer
		provider, want string
	}{
		{probeAnswer{choice(keyProvider), both, "file", true}, keyProvider, "job.account.saved_key"},
		{probeAnswer{choice(keyProvider), both, "", true}, accountProvider, "job.account.signed_in"},
		{probeAnswer{choice("other"), both, "", false}, "other", "job.account.provider"},
		{probeAnswer{choice(accountProvider), both, "env", false}, "", "job_no_key"},
		{probeAnswer{choice("only-in-desktop"), both, "env", true}, "", "job_account_unknown"},
		{probeAnswer{}, "", "job_account_unknown"},
	} {
		account, err := c.answer.account()
		if c.provider == "" {
			assert.Equal(t, c.want, fault.Code(err))
		} else if assert.NoError(t, err) {
			assert.Equal(t, []string{c.provider, c.want}, []string{account.Choice.Provider, account.Name.Key})
		}
	}
}

func TestDesktopsModelIsFoundHoweverItsFileWasSaved(t *testing.T) {
	clean := "# mine\n- id: other\n  disabled: !!js \"x\"\n  config: [1]\n- id: agent-default-model\n  config:\n    provider: deepseek-account\n    model: big\n"
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "  \r\n"), strings.TrimSpace(clean)} {
		home := t.TempDir()
		gittest.Write(t, home, "profiles/headless/cordis.patch.yml", "[]\n")
		gittest.Write(t, home, "profiles/desktop/cordis.patch.yml", text)
		assert.Equal(t, Choice{accountProvider, "big"}, savedChoice(home))

		gittest.Write(t, home, "profiles/headless/cordis.patch.yml", strings.Replace(clean, "big", "!!js process.env.MODEL", 1))
		assert.Zero(t, savedChoice(home), "headless has a choice of its own, which only DSH can work out")
	}
}

func TestTheModelsReasoningIsNeverKept(t *testing.T) {
	const reasoning = "dsh: reasoning:\nError: text from a source file\n"
	assert.Equal(t, "job_no_quota", explain(reasoning+"dsh: ACCOUNT_QUOTA: none left\r\n").Code)
	assert.Equal(t, "dsh: SERVER: 503", explain(reasoning+"dsh: SERVER: 503\r\n").Detail)
	assert.Empty(t, explain(reasoning).Detail)
	assert.Equal(t, "Error: dsh: bad patch", explain("file:///x.js:1\n\nError: dsh: bad patch\n    at x\n").Detail)
}
