package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func init() {
	register(restoreCommand)
	register(locateCommand)
	register(func(s *session) *cobra.Command { return s.stepCommand("show-index", s.Repairs.ShowIndex) })
	register(func(s *session) *cobra.Command { return s.stepCommand("adopt-index", s.Repairs.AdoptIndex) })
}

// step changes a project, and returns the state that the check after it found.
type step func(context.Context, store.Project) (state.Status, error)

// stepCommand is for a step that needs nothing but its project.
func (s *session) stepCommand(name string, take step) *cobra.Command {
	return &cobra.Command{
		Use: name + " PROJECT", Short: s.lang.T("command." + name), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return s.takeStep(command.Context(), args[0], take) },
	}
}

func (s *session) takeStep(ctx context.Context, slugOrPath string, take step) error {
	p, err := s.Store.Project(slugOrPath)
	if err != nil {
		return err
	}
	status, err := take(ctx, p)
	if err != nil {
		return err
	}
	// The step may have moved it.
	p, err = s.Store.Project(p.Slug)
	if err != nil {
		return err
	}
	project := engine.NewProjectStatus(p, status, nil)
	return s.print(project, func() { s.printProject(project) })
}

func locateCommand(s *session) *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use: "locate PROJECT {PATH | --undo}", Short: s.lang.T("command.locate"), Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if undo == (len(args) == 2) {
				return usageError{errors.New(s.lang.T("cli.locate_usage"))}
			}
			if undo {
				return s.takeStep(command.Context(), args[0], s.Projects.UndoLocate)
			}
			return s.takeStep(command.Context(), args[0], func(ctx context.Context, p store.Project) (state.Status, error) {
				return s.Projects.Locate(ctx, p, args[1])
			})
		},
	}
	command.Flags().BoolVar(&undo, "undo", false, s.lang.T("flag.locate_undo"))
	return command
}

func restoreCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "restore PROJECT [VERSION]", Short: s.lang.T("command.restore"), Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				return s.listVersions(command.Context(), args[0])
			}
			return s.takeStep(command.Context(), args[0], func(ctx context.Context, p store.Project) (state.Status, error) {
				return s.restore(ctx, p, args[1])
			})
		},
	}
}

func (s *session) restore(ctx context.Context, p store.Project, id string) (state.Status, error) {
	versions, err := s.Repairs.Versions(ctx, p)
	if err != nil {
		return state.Status{}, err
	}
	i := slices.IndexFunc(versions, func(version repair.RestorePoint) bool { return version.ID == id })
	if i < 0 {
		return state.Status{}, fault.New("version_unlisted", "version", id)
	}
	return s.Repairs.Restore(ctx, p, versions[i].Source, id)
}

func (s *session) listVersions(ctx context.Context, slugOrPath string) error {
	p, err := s.Store.Project(slugOrPath)
	if err != nil {
		return err
	}
	versions, err := s.Repairs.Versions(ctx, p)
	if err != nil {
		return err
	}
	return s.print(map[string]any{"versions": versions}, func() {
		if len(versions) == 0 {
			s.say("cli.no_versions")
		}
		for _, version := range versions {
			s.printVersion(version)
		}
	})
}

func (s *session) printVersion(version repair.RestorePoint) {
	facts := []string{version.At.Format(time.DateTime), s.lang.T("version.entries", "count", version.Entries)}
	if version.Branch != "" {
		facts = append(facts, s.lang.T("version.branch", "branch", version.Branch))
	}
	if version.Proposed {
		facts = append(facts, s.lang.T("version.proposed"))
	}
	s.line(version.ID)
	s.line("  " + oneLine(strings.Join(facts, " · ")))
	s.line("  " + oneLine(s.lang.T("version."+string(version.Source), "subject", version.Subject)))
}
