package model

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
)

func TestTheAccountIsNamedOnlyWhenItIsKnown(t *testing.T) {
	both := []string{keyProvider, accountProvider, "other"}
	choice := func(provider string) Choice { return Choice{Provider: provider, Model: "m"} }
	for _, c := range []struct {
		answer         setup
		provider, want string
	}{
		{setup{choice(keyProvider), both, "file", true}, keyProvider, "job.account.saved_key"},
		{setup{choice(keyProvider), both, "", true}, accountProvider, "job.account.signed_in"},
		{setup{choice("other"), both, "", false}, "other", "job.account.provider"},
		{setup{choice(accountProvider), both, "env", false}, "", "job_no_key"},
		{setup{choice("only-in-desktop"), both, "env", true}, "", "job_account_unknown"},
		{setup{}, "", "job_account_unknown"},
	} {
		account, err := c.answer.account(Choice{})
		if c.provider == "" {
			assert.Equal(t, c.want, fault.Code(err))
		} else if assert.NoError(t, err) {
			assert.Equal(t, []string{c.provider, c.want}, []string{account.Choice.Provider, account.Name.Key})
		}
	}
}

func TestDesktopsModelIsFoundHoweverItsFileWasSaved(t *testing.T) {
	clean := "# mine\n- id: other\n  disabled: !!js \"x\"\n  config: [1]\n- id: agent-default-model\n  config:\n    provider: deepseek-account\n    model: big\n    reasoningEffort: max\n"
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "  \r\n"), strings.TrimSpace(clean)} {
		home := t.TempDir()
		gittest.Write(t, home, "profiles/headless/cordis.patch.yml", "[]\n")
		gittest.Write(t, home, "profiles/desktop/cordis.patch.yml", text)
		assert.Equal(t, Choice{Provider: accountProvider, Model: "big", ReasoningEffort: "max"}, savedChoice(home))

		gittest.Write(t, home, "profiles/headless/cordis.patch.yml", strings.Replace(clean, "big", "!!js process.env.MODEL", 1))
		assert.Zero(t, savedChoice(home), "headless has a choice of its own, which only DSH can work out")
	}
}

func TestAStartUpFailureKeepsDSHsReason(t *testing.T) {
	for stderr, reason := range map[string]string{
		"file:///x.js:1\n\nError: dsh: bad patch\n    at x\n\nNode.js v24\n":                           "Error: dsh: bad patch",
		"dsh: startup failed: 1 required plugin did not activate\r\nFailed plugins (1):\r\n  mine\r\n": "dsh: startup failed: 1 required plugin did not activate Failed plugins (1): mine",
		"dsh: warning: an old key\ndsh: no such profile\n":                                             "dsh: no such profile",
		"'node' is not recognized\r\n":                                                                 "'node' is not recognized",
	} {
		assert.Equal(t, reason, fault.From(explainExit(nil, stderr)).Detail)
	}
}
