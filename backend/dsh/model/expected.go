package model

import (
	"cmp"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"aocitray/backend/store"
)

// shippedChoice is the model of a DSH in which nobody has chosen one.
var shippedChoice = Choice{Provider: keyProvider, Model: "deepseek-v4-flash"}

// lastAnswer is the model that DSH last named, with the one that files named at that time.
type lastAnswer struct {
	Written Choice `json:"written"`
	Named   Choice `json:"named"`
}

func answerDoc(s *store.Store) *store.Doc[lastAnswer] {
	return store.NewDoc[lastAnswer](s, store.ModelFile, nil)
}

// Expected is the model that Start would name, as far as can be told without starting DSH, which
// writes to its home. It is for the estimate in a preview.
func Expected(s *store.Store, options Options) Choice {
	written := writtenChoice(options)
	last, _ := answerDoc(s).Read()
	if last.Written == written && last.Named.Model != "" {
		return last.Named
	}
	return cmp.Or(written, shippedChoice)
}

// Remember notes the model that Start named, for Expected.
func Remember(s *store.Store, options Options, named Choice) error {
	answer := lastAnswer{Written: writtenChoice(options), Named: named}
	return answerDoc(s).Update(func(last *lastAnswer) { *last = answer })
}

// writtenChoice is the model that our settings or DSH's files name, if any does.
func writtenChoice(options Options) Choice {
	// Earlier releases save the choice in the home's settings.
	var settings map[string]yaml.Node
	text, _ := os.ReadFile(filepath.Join(options.Home, "settings.yaml"))
	_ = yaml.Unmarshal(text, &settings) // DSH will name the fault of a file that cannot be read.
	return cmp.Or(options.Wanted, plainChoice(settings[modelRow]), savedChoice(options.Home))
}
