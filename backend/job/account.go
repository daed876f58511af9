package job

import (
	"context"
	"crypto/rand"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
)

//go:embed probe.mjs
var probePlugin []byte

const (
	keyProvider     = "deepseek-official"
	accountProvider = "deepseek-account"
	probePatience   = 2 * time.Minute
)

// Choice is a model, and the provider through which DSH reaches it.
type Choice struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// Account says whose quota a job would spend.
type Account struct {
	Choice Choice `json:"choice"`
	// Name completes a sentence such as "It spends the quota of ...".
	Name i18n.Message `json:"name"`
}

// probeAnswer is what the probe plugin learns inside DSH.
type probeAnswer struct {
	Choice
	Providers []string
	KeySource string `json:"key_source"`
	SignedIn  bool   `json:"signed_in"`
}

// account starts DSH as a job would, but with no task, and asks it.
func (r *Runner) account(ctx context.Context) (*Account, error) {
	launcher, err := findLauncher()
	if err != nil {
		return nil, err
	}
	w := workspace(r.Store.Path("jobs", ".probe-"+rand.Text()))
	defer os.RemoveAll(string(w))
	rows := append(r.commonRows(savedChoice(r.home())), setDisabled(true, "headless-startup", runnerRow)...)
	overlay, err := w.prepare(rows, probePlugin, row{"answerFile": w.file("answer.json")})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	complaint := r.headless(ctx, launcher, w, overlay)
	var answer probeAnswer
	if readJSON(w.file("answer.json"), &answer) != nil {
		unknown := fault.New("job_account_unknown")
		if complaint != nil {
			unknown.Detail = fault.From(complaint).Detail
		}
		return nil, unknown
	}
	return answer.account()
}

func (a probeAnswer) account() (*Account, error) {
	// Desktop falls back on the sign-in by itself; headless has to be told.
	if a.Provider == keyProvider && a.KeySource == "" && a.SignedIn {
		a.Provider = accountProvider
	}
	var name i18n.Message
	switch {
	case a.Model == "" || !slices.Contains(a.Providers, a.Provider):
		return nil, fault.New("job_account_unknown")
	case a.Provider == accountProvider && !a.SignedIn, a.Provider == keyProvider && a.KeySource == "":
		return nil, fault.New("job_no_key")
	case a.Provider == accountProvider:
		name = i18n.M("job.account.signed_in")
	case a.Provider != keyProvider:
		name = i18n.M("job.account.provider", "provider", a.Provider)
	case a.KeySource == "env":
		name = i18n.M("job.account.environment_key")
	default:
		name = i18n.M("job.account.saved_key")
	}
	return &Account{Choice: a.Choice, Name: name}, nil
}

// savedChoice finds the model that the person picked. Later releases save it with each profile,
// so a choice made in Desktop would not reach a job by itself.
func savedChoice(home string) Choice {
	for _, dir := range []string{".", "profiles/" + profile, "profiles/desktop", "profiles/web"} {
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
	var fields struct{ Provider, Model yaml.Node }
	if config.Decode(&fields) != nil || fields.Provider.ShortTag() != "!!str" || fields.Model.ShortTag() != "!!str" {
		return Choice{}
	}
	var choice Choice
	_ = config.Decode(&choice)
	return choice
}
