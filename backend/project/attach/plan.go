package attach

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"aocitray/backend/aoci"
	"aocitray/backend/dsh"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/i18n"
	"aocitray/backend/index"
	"aocitray/backend/platform/paths"
	"aocitray/backend/project/setup"
	"aocitray/backend/scope"
	"aocitray/backend/store"
)

// Request says what to attach. What it leaves empty is the default, or stays as it is.
type Request struct {
	Path     string          `json:"path"`
	Entry    store.EntryMode `json:"entry,omitempty"`
	Profiles []string        `json:"profiles,omitempty"`
	// Locale is "en-US" or "zh-CN". It and the choices of scope count only for a new index.
	Locale string `json:"locale,omitempty"`
	scope.Choices
}

// Plan is what attaching would do.
type Plan struct {
	Project         store.Project `json:"project"`
	AlreadyAttached bool          `json:"already_attached"`
	// Resumes is true for a paused project, which attaching takes up again.
	Resumes bool `json:"resumes"`
	// Subfolder is the folder that was chosen, if that is not the top. The project is still the whole repository.
	Subfolder string `json:"subfolder,omitempty"`
	// Nested lists the repositories inside that no project covers.
	Nested []git.Nested `json:"nested"`
	// NewIndex is false for a repository that has an index, which is attached with no change to it.
	NewIndex bool   `json:"new_index"`
	Entries  int    `json:"entries"`
	Locale   string `json:"locale"`
	// LocaleFixed is true once aoci has been set up here.
	LocaleFixed bool `json:"locale_fixed"`
	// Creates and Appends list the repository's files that would be written.
	Creates []string `json:"creates"`
	Appends []string `json:"appends"`
	// CopiesAgents is true if aoci would keep a copy of AGENTS.md, and KeepsAgents if that is a link, left as it is.
	CopiesAgents bool `json:"copies_agents"`
	KeepsAgents  bool `json:"keeps_agents"`
	// Ignored lists the written files that would not reach the team, because Git ignores them.
	Ignored []string `json:"ignored"`
	// Rows and Skills are what would be written in DSH's folders.
	Rows   []dsh.FileDiff `json:"rows"`
	Skills []string       `json:"skills"`
	// Exclude and Include are the choices in force, and the survey follows them. All three are for a new index.
	Exclude []string `json:"exclude"`
	Include []string `json:"include"`
	scope.Survey
	// NoEstimate says why the survey is empty: there is no aoci to ask.
	NoEstimate *fault.Error `json:"no_estimate,omitempty"`
}

func (p Plan) choices() scope.Choices { return scope.Choices{Exclude: p.Exclude, Include: p.Include} }

// plan decides what a request means for this repository, or why it cannot be met.
func (s *Service) plan(ctx context.Context, request Request) (Plan, error) {
	projects, err := s.store.Projects.Read()
	if err != nil {
		return Plan{}, err
	}
	choices, err := request.validate()
	if err != nil {
		return Plan{}, err
	}
	if err := s.dsh.RefuseUnknownProfiles(request.Profiles); err != nil {
		return Plan{}, err
	}
	repo, err := open(ctx, request.Path)
	if err != nil {
		return Plan{}, err
	}
	p, attached := projects.ByRoot(repo.Root)
	if !attached {
		if err := s.refuseTooWide(ctx, repo); err != nil {
			return Plan{}, err
		}
		p = s.newProject(repo.Root, projects)
	}
	resumes := p.Paused
	p.Paused = false
	p.Entry = cmp.Or(request.Entry, p.Entry)
	if request.Profiles != nil {
		p.Profiles = request.Profiles
	}
	files := index.At(p.Root)
	// The check names a damaged configuration.
	config, _ := files.Config()
	earlierLocale, earlier := s.setups.Chosen(p.Root)
	plan := Plan{
		Project:         p,
		AlreadyAttached: attached,
		Resumes:         resumes,
		Subfolder:       subfolderOf(repo, request.Path),
		Entries:         files.CountEntries(),
		Exclude:         files.InGitsCase(ctx, choices.Exclude),
		Include:         files.InGitsCase(ctx, choices.Include),
		Locale:          cmp.Or(config.Locale, request.Locale, earlierLocale, localeOf(s.store.Lang())),
		LocaleFixed:     config.Locale != "",
	}
	if request.Exclude == nil {
		plan.Exclude = earlier.Exclude
	}
	if request.Include == nil {
		plan.Include = earlier.Include
	}
	plan.NewIndex, err = s.needsSetup(ctx, p.Root, attached)
	if err != nil {
		return plan, err
	}
	if request.Locale != "" && request.Locale != plan.Locale {
		return plan, fault.New("locale_fixed", "locale", plan.Locale)
	}
	// Choices that already hold are no error, so that the same command can be run twice.
	if !plan.NewIndex && !choices.HoldIn(p.Root, earlier) {
		return plan, fault.New("scope_fixed")
	}
	return plan, nil
}

// refuseTooWide keeps a person's private files, and our own, from being read to a model. Our data
// folder would also make each check the edit that calls for the next.
func (s *Service) refuseTooWide(ctx context.Context, repo git.Repo) error {
	states := paths.Resolve(s.store.States.Path())
	if paths.Within(repo.Root, states) {
		ignored, _ := repo.Ignored(ctx, []string{states})
		if len(ignored) == 0 {
			return fault.New("folder_too_wide", "path", repo.Root)
		}
	}
	return refuseHome(repo.Root)
}

func refuseHome(root string) error {
	home, err := os.UserHomeDir()
	if err == nil && paths.Within(root, paths.Resolve(home)) {
		return fault.New("folder_too_wide", "path", root)
	}
	return nil
}

func (r Request) validate() (scope.Choices, error) {
	if err := fault.OneOf("entry", r.Entry, store.EntryShared, store.EntryDirect); r.Entry != "" && err != nil {
		return scope.Choices{}, err
	}
	if err := fault.OneOf("locale", r.Locale, "en-US", "zh-CN"); r.Locale != "" && err != nil {
		return scope.Choices{}, err
	}
	if strings.TrimSpace(r.Path) == "" {
		return scope.Choices{}, fault.New(fault.FolderMissing, "path", `""`)
	}
	return r.Clean()
}

// needsSetup is true only where there is no index to lose and no drift to hide.
func (s *Service) needsSetup(ctx context.Context, root string, attached bool) (bool, error) {
	files := index.At(root)
	hasRoot := files.Has(aoci.RootFile)
	switch {
	case files.Has(aoci.BaselineFile) && !files.Legacy(), files.CountEntries() > 0:
		return false, nil
	case files.Hidden(ctx):
		// The index is only kept off the disk: a check offers to widen the sparse checkout.
		return false, nil
	case s.setups.Unfinished(root), s.setups.Discarded(ctx, root):
		// Our own set-up, to be made again.
	case files.Legacy():
		return false, fault.New(fault.IndexLegacy)
	case !hasRoot && attached, !hasRoot && files.Has(aoci.StateDir) && len(files.Commits(ctx)) > 0:
		// A branch older than the index, or files deleted by mistake: a check offers the restore.
		return false, nil
	case !hasRoot && files.Has(aoci.ConfigFile):
		return false, fault.New("setup_leftover", "path", files.Path(aoci.StateDir))
	}
	if err := setup.RefuseUnfit(root); err != nil {
		return false, err
	}
	ignored, err := git.Repo{Root: root}.Ignored(ctx, []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile})
	if len(ignored) > 0 {
		return false, fault.New("index_ignored")
	}
	return err == nil, err
}

func (s *Service) newProject(root string, projects store.Projects) store.Project {
	var taken []string
	for _, p := range projects.Items {
		taken = append(taken, p.Slug)
	}
	name := filepath.Base(root)
	return store.Project{
		Slug: s.dsh.Slug(name, taken), Name: name, Root: root, AttachedAt: time.Now(),
		Entry: store.EntryShared, Schedule: store.Nightly(),
	}
}

func localeOf(lang i18n.Lang) string {
	if lang == i18n.Chinese {
		return "zh-CN"
	}
	return "en-US"
}
