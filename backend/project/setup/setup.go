// Package setup prepares a repository that has no index: "aoci init", the choices of scope, and
// the one scan.
//
// A journal in the data folder is written before the repository is touched. It holds the person's
// choices and what was there before, so a set-up that was interrupted can be finished, and one
// that has no entry yet can be undone.
package setup

import (
	"context"
	"errors"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/progress"
	"aocitray/backend/scope"
	"aocitray/backend/store"
)

// journal is what we remember of one repository's set-up.
type journal struct {
	Locale  string   `json:"locale"`
	Exclude []string `json:"exclude"`
	Include []string `json:"include,omitempty"`
	// Fresh is true when aoci had no files here before us.
	Fresh bool `json:"fresh"`
	// Agents is the AGENTS.md that was there before, or nil.
	Agents        []byte   `json:"agents"`
	AgentsIsLink  bool     `json:"agents_is_link,omitempty"`
	AgentsBackups []string `json:"agents_backups"`
	// InStateFolder lists what lay in .aoci before.
	InStateFolder   []string `json:"in_state_folder,omitempty"`
	WroteAttributes bool     `json:"wrote_attributes"`
	Scanned         bool     `json:"scanned"`
}

type journals struct {
	ByRoot map[string]journal `json:"setups"`
}

// Service sets repositories up. Its callers hold the project's lock, from the check package.
type Service struct {
	gate     *index.Gate
	journals *store.Doc[journals]
}

// New returns the service.
func New(s *store.Store, gate *index.Gate) *Service {
	fresh := func() journals { return journals{ByRoot: map[string]journal{}} }
	return &Service{gate: gate, journals: store.NewDoc(s, store.SetupsFile, fresh)}
}

func (s *Service) journalOf(root string) (journal, bool) {
	all, _ := s.journals.Read()
	j, known := all.ByRoot[root]
	return j, known
}

func (s *Service) save(root string, j journal) error {
	return s.journals.Update(func(all *journals) { all.ByRoot[root] = j })
}

// Forget drops a repository's journal.
func (s *Service) Forget(root string) error {
	return s.journals.Update(func(all *journals) { delete(all.ByRoot, root) })
}

// Move follows a repository to another folder.
func (s *Service) Move(from, to string) error {
	return s.journals.Update(func(all *journals) {
		if j, known := all.ByRoot[from]; known {
			delete(all.ByRoot, from)
			all.ByRoot[to] = j
		}
	})
}

// Chosen returns what the person chose at an earlier set-up, which may be nothing.
func (s *Service) Chosen(root string) (locale string, choices scope.Choices) {
	j, _ := s.journalOf(root)
	return j.Locale, scope.Choices{Exclude: j.Exclude, Include: j.Include}
}

// Unfinished reports a set-up that has not got as far as its scan.
func (s *Service) Unfinished(root string) bool {
	j, known := s.journalOf(root)
	return known && !j.Scanned && !index.At(root).Has(aoci.BaselineFile)
}

// Discarded is true when our set-up was thrown away, as "discard all" in a Git client does,
// before there was anything to restore. Setting up again then loses nothing and hides no drift.
func (s *Service) Discarded(ctx context.Context, root string) bool {
	files := index.At(root)
	if slices.ContainsFunc(aoci.IndexFiles(), files.Has) {
		return false
	}
	return s.CanUndo(root) && len(files.Commits(ctx)) == 0
}

// Begin writes the journal, and nothing in the repository.
func (s *Service) Begin(ctx context.Context, root, locale string, choices scope.Choices) error {
	j, _ := s.journalOf(root)
	if !s.Unfinished(root) {
		isLink, err := AgentsIsLink(ctx, root)
		if err != nil {
			return err
		}
		files := index.At(root)
		j = journal{
			Fresh:           !files.Has(aoci.RootFile) && !files.Has(aoci.ConfigFile),
			Agents:          files.Bytes(aoci.AgentsFile),
			AgentsIsLink:    isLink,
			AgentsBackups:   agentsBackups(root),
			InStateFolder:   inStateFolder(files),
			WroteAttributes: !files.Has(AttributesFile),
		}
	}
	j.Locale, j.Exclude, j.Include = locale, choices.Exclude, choices.Include
	return s.save(root, j)
}

// Finish carries out the set-up that Begin recorded. Each of its steps may be repeated.
func (s *Service) Finish(ctx context.Context, repo aoci.Repo) error {
	j, _ := s.journalOf(repo.Root)
	progress.Step(ctx, "step.setting_up")
	err := s.gate.Hold(ctx, repo.Root, func() error { return prepare(ctx, repo, j) })
	if err != nil {
		return err
	}
	j.Scanned = true
	return s.save(repo.Root, j)
}

func prepare(ctx context.Context, repo aoci.Repo, j journal) error {
	initErr := initialise(ctx, repo, j)
	if err := errors.Join(initErr, putLinkBack(index.At(repo.Root), j)); err != nil {
		return err
	}
	if err := crashpoint.Reach("scope"); err != nil {
		return err
	}
	if err := scope.Choose(ctx, repo, scope.Choices{Exclude: j.Exclude, Include: j.Include}); err != nil {
		return err
	}
	if err := crashpoint.Reach("scan"); err != nil {
		return err
	}
	progress.Step(ctx, "step.scanning")
	return Explain(repo.Scan(ctx))
}

// initialise runs init unless that has been done: a second one fails on a Chinese index.
func initialise(ctx context.Context, repo aoci.Repo, j journal) error {
	files := index.At(repo.Root)
	madeByInit := []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.ConfigFile}
	lacking := func(name string) bool { return !files.Has(name) }
	if !slices.ContainsFunc(madeByInit, lacking) {
		return nil
	}
	if j.Fresh {
		// What an interrupted init left would yield the Legacy layout.
		for _, name := range madeByInit {
			if err := files.Remove(name); err != nil {
				return err
			}
		}
	}
	if !files.Has(AttributesFile) {
		if err := files.Put(AttributesFile, []byte(Attributes)); err != nil {
			return err
		}
	}
	if err := setLinkAside(files); err != nil {
		return err
	}
	return Explain(repo.Init(ctx, j.Locale))
}

// Explain gives aoci's known refusals a cause and a next step of their own.
func Explain(err error) error {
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
