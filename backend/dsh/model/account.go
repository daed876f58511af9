package model

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/store"
)

const (
	keyProvider     = "deepseek-official"
	accountProvider = "deepseek-account"
	modelRow        = "agent-default-model"
)

// Choice is a model, and the provider through which DSH reaches it.
type Choice = store.ModelChoice

// Account says whose quota a request would spend.
type Account = store.Account

// setup is what the relay learns inside DSH.
type setup struct {
	Choice
	Providers []string `json:"providers"`
	KeySource string   `json:"key_source"`
	SignedIn  bool     `json:"signed_in"`
}

func (s setup) account(saved Choice) (Account, error) {
	if s.ReasoningEffort == "" && s.Model == saved.Model {
		s.ReasoningEffort = saved.ReasoningEffort
	}
	// Desktop falls back on the sign-in by itself; headless has to be told.
	if s.Provider == keyProvider && s.KeySource == "" && s.SignedIn {
		s.Provider = accountProvider
	}
	account := Account{Choice: s.Choice}
	switch {
	case s.Model == "" || !slices.Contains(s.Providers, s.Provider):
		return Account{}, fault.New("job_account_unknown")
	case s.Provider == accountProvider && !s.SignedIn, s.Provider == keyProvider && s.KeySource == "":
		return Account{}, fault.New("job_no_key")
	case s.Provider == accountProvider:
		account.Name = i18n.M("job.account.signed_in")
	case s.Provider != keyProvider:
		account.Name = i18n.M("job.account.provider", "provider", s.Provider)
	case s.KeySource == "env":
		account.Name = i18n.M("job.account.environment_key")
	default:
		account.Name = i18n.M("job.account.saved_key")
	}
	return account, nil
}

// savedChoice finds the model that the person picked. Later releases save it with each profile,
// so a choice made in Desktop would not reach the headless profile by itself.
func savedChoice(home string) Choice {
	for _, dir := range []string{".", "profiles/" + Profile, "profiles/desktop", "profiles/web"} {
		var rows []struct {
			ID     string
			Config yaml.Node
		}
		text, _ := os.ReadFile(filepath.Join(home, dir, "cordis.patch.yml"))
		_ = yaml.Unmarshal(text, &rows) // DSH will name the fault of a file that cannot be read.
		for _, saved := range slices.Backward(rows) {
			if saved.ID == modelRow {
				return plainChoice(saved.Config)
			}
		}
	}
	return Choice{}
}

// plainChoice leaves a choice that is computed with !!js to DSH.
func plainChoice(config yaml.Node) Choice {
	var fields map[string]yaml.Node
	_ = config.Decode(&fields) // Anything but a mapping names no model.
	plainText := func(key string) string {
		if field := fields[key]; field.ShortTag() == "!!str" {
			return field.Value
		}
		return ""
	}
	choice := Choice{Provider: plainText("provider"), Model: plainText("model"), ReasoningEffort: plainText("reasoningEffort")}
	if choice.Provider == "" || choice.Model == "" {
		return Choice{}
	}
	return choice
}
