package author

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/store"
)

// Rules returns an aoci's rules for the entries of files, in a language and for a tag dictionary.
// An empty meta means aoci's own dictionary.
//
// aoci shows its rules only beside work that it hands out, and not while a deleted file still has
// an entry. An estimate must change nothing, so we ask in a scratch repository and keep the answer.
func Rules(ctx context.Context, s *store.Store, program aoci.Program, locale, meta string) (aoci.AuthoringRules, error) {
	meta = strings.ReplaceAll(meta, "\r\n", "\n")
	var rules aoci.AuthoringRules
	saved, _ := atomicfile.Read(rulesPath(s, program, locale, meta))
	if json.Unmarshal(saved, &rules) == nil && len(rules.Instructions) > 0 {
		return rules, nil
	}
	rules, err := askForRules(ctx, s, program, locale, meta)
	if err != nil {
		return rules, err
	}
	rules.Locale = locale
	data, err := json.Marshal(rules)
	// A new index has aoci's own dictionary, so its first job finds what the preview learned.
	for _, asked := range []string{meta, rules.Meta} {
		err = errors.Join(err, atomicfile.Write(rulesPath(s, program, locale, asked), data, 0o600))
	}
	return rules, err
}

func rulesPath(s *store.Store, program aoci.Program, locale, meta string) string {
	key := sha256.Sum256([]byte(program.SHA256 + "\n" + locale + "\n" + meta))
	return s.Path(store.CacheFolder, fmt.Sprintf("rules-%.8x.json", key))
}

func askForRules(ctx context.Context, s *store.Store, program aoci.Program, locale, meta string) (aoci.AuthoringRules, error) {
	if err := os.MkdirAll(s.Path(store.JobsFolder), 0o700); err != nil {
		return aoci.AuthoringRules{}, err
	}
	root, err := os.MkdirTemp(s.Path(store.JobsFolder), "rules-")
	if err != nil {
		return aoci.AuthoringRules{}, err
	}
	defer os.RemoveAll(root)
	repo := program.In(root)
	if err := setUpScratch(ctx, repo, locale, meta); err != nil {
		return aoci.AuthoringRules{}, err
	}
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

func setUpScratch(ctx context.Context, repo aoci.Repo, locale, meta string) error {
	if err := git.Init(ctx, repo.Root); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(repo.Root, "main.go"), []byte("package main\n"), 0o600); err != nil {
		return err
	}
	// The person's own list of ignored names must not reach in here.
	if _, err := (git.Repo{Root: repo.Root}).Run(ctx, "config", "core.excludesFile", ""); err != nil {
		return err
	}
	if err := repo.Init(ctx, locale); err != nil {
		return err
	}
	if meta != "" {
		if err := os.WriteFile(filepath.Join(repo.Root, aoci.MetaFile), []byte(meta), 0o600); err != nil {
			return err
		}
	}
	return repo.Scan(ctx)
}
