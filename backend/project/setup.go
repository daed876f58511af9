package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/progress"
	"aocitray/backend/scope"
)

const (
	attributesFile = ".gitattributes"
	// Left to itself, aoci would force LF on the whole repository, which breaks .bat files.
	attributes = "# The AOCI index is compared byte for byte, so its files keep LF line ends.\n" +
		"/aoci*.txt text eol=lf\n/.aoci/** text eol=lf\n"
)

// setup is the journal of preparing a repository: enough to finish it, and to undo it.
type setup struct {
	Locale  string   `json:"locale"`
	Exclude []string `json:"exclude"`
	Include []string `json:"include,omitempty"`
	// Fresh is true when aoci had no files here before us.
	Fresh bool `json:"fresh"`
	// Agents is the AGENTS.md that was there before, or nil.
	Agents          []byte   `json:"agents"`
	AgentsBackups   []string `json:"agents_backups"`
	WroteAttributes bool     `json:"wrote_attributes"`
	Scanned         bool     `json:"scanned"`
}

type setups struct {
	ByRoot map[string]setup `json:"setups"`
}

func (s *Service) setupOf(root string) (setup, bool) {
	all, _ := s.setups.Read()
	journal, known := all.ByRoot[root]
	return journal, known
}

func (s *Service) settingUp(root string) bool {
	journal, known := s.setupOf(root)
	return known && !journal.Scanned && !(disk{root}).has(aoci.BaselineFile)
}

// saveSetup stores a journal, or drops it for nil.
func (s *Service) saveSetup(root string, journal *setup) error {
	return s.setups.Update(func(all *setups) error {
		delete(all.ByRoot, root)
		if journal != nil {
			all.ByRoot[root] = *journal
		}
		return nil
	})
}

func newSetup(d disk) setup {
	return setup{
		Fresh:  !d.has(aoci.RootFile) && !d.has(aoci.ConfigFile),
		Agents: d.read(aoci.AgentsFile), AgentsBackups: d.agentsBackups(), WroteAttributes: !d.has(attributesFile),
	}
}

func (d disk) agentsBackups() []string {
	names, _ := fs.Glob(os.DirFS(d.root), aoci.AgentsFile+".backup.*")
	return names
}

// prepare runs init, the scope choices and the one scan. Each step may be repeated.
func (s *Service) prepare(ctx context.Context, repo aoci.Repo, journal setup) error {
	progress.Step(ctx, "step.setting_up")
	if err := initialise(ctx, repo, journal); err != nil {
		return err
	}
	if err := crashpoint.Reach("scope"); err != nil {
		return err
	}
	if err := scope.Choose(ctx, repo, scope.Choices{Exclude: journal.Exclude, Include: journal.Include}); err != nil {
		return err
	}
	if err := crashpoint.Reach("scan"); err != nil {
		return err
	}
	progress.Step(ctx, "step.scanning")
	if err := repo.Scan(ctx); err != nil {
		return setupFault(err)
	}
	journal.Scanned = true
	return s.saveSetup(repo.Root, &journal)
}

// initialise runs init unless that has been done: a second one fails on a Chinese index.
func initialise(ctx context.Context, repo aoci.Repo, journal setup) error {
	d := disk{repo.Root}
	made := []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.ConfigFile}
	if !slices.ContainsFunc(made, func(name string) bool { return !d.has(name) }) {
		return nil
	}
	if journal.Fresh {
		// What an interrupted init left would yield the Legacy layout.
		for _, name := range made {
			if err := d.remove(name); err != nil {
				return err
			}
		}
	}
	if !d.has(attributesFile) {
		if err := d.write(attributesFile, []byte(attributes)); err != nil {
			return err
		}
	}
	return setupFault(repo.Init(ctx, journal.Locale))
}

func setupFault(err error) error {
	refusal := aoci.Refused(err)
	switch {
	case refusal == nil:
		return err
	case refusal.Code == "formal_cognition_assets_git_ignored":
		return fault.Wrap(refusal, "index_ignored")
	case refusal.Code == "managed_scope_auto_authorization_blocked":
		return fault.Wrap(refusal, "setup_blocked")
	}
	return err
}

// CanUndoSetup reports whether we set the repository up and no entry has been written since.
func (s *Service) CanUndoSetup(root string) bool {
	journal, _ := s.setupOf(root)
	return journal.Fresh && disk{root}.holdsNoEntries() && len(s.soundShelf(root).list()) == 0
}

// setupDiscarded is true when our set-up was thrown away, as "discard all" in a Git client does,
// before there was anything to restore. Setting up again then loses nothing and hides no drift.
func (s *Service) setupDiscarded(ctx context.Context, root string) bool {
	return !slices.ContainsFunc(aoci.IndexFiles(), disk{root}.has) && s.CanUndoSetup(root) && len(commitsOfIndex(ctx, git.Repo{Root: root})) == 0
}

// undoSetup takes out what the set-up added, and keeps whatever the person has added since.
func (s *Service) undoSetup(root string) error {
	journal, _ := s.setupOf(root)
	d := disk{root}
	_, ours := split(d.agentsBackups(), journal.AgentsBackups)
	ours = append(ours, aoci.CodeFile, aoci.MetaFile, aoci.RootFile)
	if journal.WroteAttributes && string(d.read(attributesFile)) == attributes {
		ours = append(ours, attributesFile)
	}
	err := restoreAgents(d, journal.Agents)
	for _, name := range ours {
		err = errors.Join(err, d.remove(name))
	}
	return errors.Join(err, os.RemoveAll(d.path(aoci.StateDir)))
}

var aociBlock = regexp.MustCompile(`(?s)(\r?\n)?<!-- aoci:begin -->.*?<!-- aoci:end -->(\r?\n)?`)

func withoutAociBlock(agents []byte) []byte { return aociBlock.ReplaceAll(agents, nil) }

func restoreAgents(d disk, original []byte) error {
	now := d.read(aoci.AgentsFile)
	if !aociBlock.Match(now) {
		return nil
	}
	rest := withoutAociBlock(now)
	if slices.Equal(strings.Fields(string(rest)), strings.Fields(string(withoutAociBlock(original)))) {
		if rest = original; original == nil {
			return d.remove(aoci.AgentsFile)
		}
	}
	return d.write(aoci.AgentsFile, rest)
}
