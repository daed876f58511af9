package author

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/digest"
	"aocitray/backend/store"
)

// rulesFor returns an aoci's rules for the entries of files, in a language and for a tag dictionary.
// An empty meta means aoci's own dictionary.
//
// aoci shows its rules only beside work that it hands out, and not while a deleted file still has
// an entry. An estimate must change nothing, so we ask in a scratch folder and keep the answer.
func (r *Runner) rulesFor(ctx context.Context, program aoci.Program, locale, meta string) (aoci.AuthoringRules, error) {
	cachePath := func(meta string) string {
		key := digest.Short(program.SHA256 + "\n" + locale + "\n" + meta)
		return r.Store.Path(store.CacheFolder, "rules-"+key+".json")
	}
	meta = strings.ReplaceAll(meta, "\r\n", "\n")
	var rules aoci.AuthoringRules
	saved, _ := atomicfile.Read(cachePath(meta))
	if json.Unmarshal(saved, &rules) == nil && len(rules.Instructions) > 0 {
		return rules, nil
	}
	err := r.Store.WithScratch(func(dir string) (err error) {
		repo := program.In(dir)
		if err := setUpSample(ctx, repo, locale, meta); err != nil {
			return err
		}
		rules, err = askForRules(ctx, repo)
		return err
	})
	if err != nil {
		return rules, err
	}
	rules.Locale = locale
	data, err := json.Marshal(rules)
	// A new index has aoci's own dictionary, so its first job finds what the preview learned.
	for _, asked := range []string{meta, rules.Meta} {
		err = errors.Join(err, atomicfile.Write(cachePath(asked), data, 0o600))
	}
	return rules, err
}

// setUpSample makes a project with one file that wants an entry. It is a plain folder, so that the
// person's own Git settings cannot hide that file.
func setUpSample(ctx context.Context, repo aoci.Repo, locale, meta string) error {
	if err := os.WriteFile(filepath.Join(repo.Root, "main.go"), []byte("package main\n"), 0o600); err != nil {
		return err
	}
	if err := repo.DoInScratch(ctx, "init", "--locale", locale); err != nil {
		return err
	}
	if meta != "" {
		if err := os.WriteFile(filepath.Join(repo.Root, aoci.MetaFile), []byte(meta), 0o600); err != nil {
			return err
		}
	}
	return repo.DoInScratch(ctx, "scan")
}

func askForRules(ctx context.Context, repo aoci.Repo) (aoci.AuthoringRules, error) {
	session, err := aoci.Connect(ctx, aoci.NewClient(nil), repo.ServerCommand())
	if err != nil {
		return aoci.AuthoringRules{}, err
	}
	defer session.Stop(ctx)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: aoci.MaintainTool, Arguments: map[string]any{}})
	if err != nil {
		return aoci.AuthoringRules{}, err
	}
	batch, err := aoci.ParseBatch(aoci.Text(result))
	if len(batch.Rules.Instructions) == 0 {
		noRules := fault.Wrap(errors.New("it gave no authoring rules"), "aoci_not_understood", "command", aoci.MaintainTool)
		return aoci.AuthoringRules{}, cmp.Or[error](err, noRules)
	}
	return batch.Rules, nil
}
