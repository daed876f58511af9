package scope

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lists"
)

const (
	// A rehearsal serves the few minutes in which a person makes up their mind.
	keepRehearsals = 24 * time.Hour
	placeholder    = "placeholder\n"
	// aoci refuses to set up a folder with nothing to index.
	sampleFile = "aoci-tray-sample.txt"
)

// A stage is a scratch copy of a repository. aoci's scope depends only on the files' names, so nearly
// all of them hold a placeholder.
type stage struct {
	Program aoci.Program
	// Folder is the name of the top folder, which aoci writes into the index and may refuse.
	Folder string
	Locale string
	// Whole holds the few files that the set-up reads, by name.
	Whole map[string][]byte
	Names []string
	// Tracked lists what Git tracks, for an aoci whose set-up depends on that.
	Tracked []string
}

// A rehearsal is what aoci answered when it was set up on a stage.
type rehearsal struct {
	Indexed []string `json:"indexed"`
	// Agents is AGENTS.md as the set-up leaves it.
	Agents []byte `json:"agents"`
	// TokenBudget is the most that the index may grow to, or 0 for no limit.
	TokenBudget int `json:"token_budget"`
	// IndexTokens is the size of the index that was put on the stage.
	IndexTokens int `json:"index_tokens"`
}

// rehearse answers from the cache where it can, so that unticking a folder does not start aoci.
func (s Surveyor) rehearse(ctx context.Context, on stage) (rehearsal, error) {
	var result rehearsal
	key, err := json.Marshal(on)
	if err != nil {
		return result, err
	}
	cacheFile := filepath.Join(s.Cache, fmt.Sprintf("%.16x.json", sha256.Sum256(key)))
	cached, _ := os.ReadFile(cacheFile)
	if json.Unmarshal(cached, &result) == nil {
		return result, nil
	}

	s.forgetOldRehearsals()
	if err := os.MkdirAll(s.Cache, 0o700); err != nil {
		return result, err
	}
	scratch, err := os.MkdirTemp(s.Cache, "stage-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(scratch)
	result, err = on.play(ctx, filepath.Join(scratch, on.Folder))
	if err != nil {
		return result, err
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return result, err
	}
	return result, atomicfile.Write(cacheFile, encoded, 0o600)
}

// forgetOldRehearsals also clears the stages of processes that were killed.
func (s Surveyor) forgetOldRehearsals() {
	entries, _ := os.ReadDir(s.Cache)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()).Abs() > keepRehearsals {
			_ = os.RemoveAll(filepath.Join(s.Cache, entry.Name()))
		}
	}
}

// play sets aoci up while the folder is nearly empty, which is quick, and only then adds the names.
func (on stage) play(ctx context.Context, dir string) (result rehearsal, err error) {
	repo := on.Program.In(dir)
	for name, content := range on.Whole {
		if err := put(dir, name, content); err != nil {
			return result, err
		}
	}
	if err := put(dir, sampleFile, []byte(placeholder)); err != nil {
		return result, err
	}
	if on.Whole[aoci.ConfigFile] == nil {
		if err := on.initialise(ctx, repo); err != nil {
			return result, err
		}
	}
	result.Agents, _ = os.ReadFile(filepath.Join(dir, aoci.AgentsFile))
	report, err := repo.Check(ctx)
	if err != nil {
		return result, err
	}
	if report.Governance != nil {
		result.TokenBudget = report.Governance.Budget.MaxTokens
		result.IndexTokens = report.Governance.Budget.WholeIndexTokens
	}

	if err := on.putPlaceholders(ctx, dir, on.Names); err != nil {
		return result, err
	}
	result.Indexed, err = repo.Indexed(ctx)
	result.Indexed = slices.DeleteFunc(result.Indexed, func(name string) bool { return name == sampleFile })
	return result, err
}

func (on stage) initialise(ctx context.Context, repo aoci.Repo) error {
	if len(on.Tracked) > 0 {
		if err := on.track(ctx, repo.Root); err != nil {
			return err
		}
		// The names that follow are to be judged without Git, as on any other stage.
		defer os.RemoveAll(filepath.Join(repo.Root, ".git"))
	}
	return repo.DoInScratch(ctx, "init", "--locale", on.Locale)
}

// track has Git track the same names as it does in the repository.
func (on stage) track(ctx context.Context, dir string) error {
	if err := on.putPlaceholders(ctx, dir, on.Tracked); err != nil {
		return err
	}
	if err := git.Init(ctx, dir); err != nil {
		return err
	}
	if _, err := (git.Repo{Root: dir}).Run(ctx, "-c", "core.safecrlf=false", "-c", "core.longpaths=true", "add", "--force", "."); err != nil {
		return err
	}
	// aoci treats a link or a submodule as it treats a tracked file that is missing.
	for _, name := range lists.Without(on.Tracked, on.Names) {
		_ = os.Remove(filepath.Join(dir, name))
	}
	return nil
}

// putPlaceholders makes a file of each name, but for those that are on the stage whole.
func (on stage) putPlaceholders(ctx context.Context, dir string, names []string) error {
	for _, name := range names {
		if on.Whole[name] != nil {
			continue
		}
		if err := cmp.Or(ctx.Err(), put(dir, name, []byte(placeholder))); err != nil {
			return err
		}
	}
	return nil
}

func put(dir, name string, content []byte) error {
	file := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}
