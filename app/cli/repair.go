package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"aocitray/backend/fault"
	"aocitray/backend/project/repair"
	"aocitray/backend/state"
	"aocitray/backend/store"
)

func (s *session) showIndexCommand() *cobra.Command {
	return s.repairCommand("show-index", s.Repairs.ShowIndex)
}

func (s *session) adoptIndexCommand() *cobra.Command {
	return s.repairCommand("adopt-index", s.Repairs.AdoptIndex)
}

// repairCommand is for a repair that needs nothing but its project.
func (s *session) repairCommand(name string, mend func(context.Context, store.Project) (state.Status, error)) *cobra.Command {
	return newCommand(name+" PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		status, err := mend(ctx, p)
		if err != nil {
			return err
		}
		return s.printChecked(p, status)
	}))
}

func (s *session) locateCommand() *cobra.Command {
	var undo bool
	pathOrUndo := func(_ *cobra.Command, args []string) error {
		if undo && len(args) == 1 || !undo && len(args) == 2 {
			return nil
		}
		return errors.New(s.lang.T("cli.locate_usage"))
	}
	command := newCommand("locate PROJECT {PATH | --undo}", pathOrUndo, s.onProject(func(ctx context.Context, p store.Project, args []string) error {
		var status state.Status
		var err error
		if undo {
			status, err = s.Projects.UndoLocate(ctx, p)
		} else {
			status, err = s.Projects.Locate(ctx, p, args[0])
		}
		if err != nil {
			return err
		}
		moved, err := s.Store.Project(p.Slug)
		if err != nil {
			return err
		}
		return s.printChecked(moved, status)
	}))
	command.Flags().BoolVar(&undo, "undo", false, s.lang.T("flag.locate_undo"))
	return command
}

func (s *session) restoreCommand() *cobra.Command {
	return newCommand("restore PROJECT [VERSION]", cobra.RangeArgs(1, 2), s.onProject(s.restore))
}

// restore puts back the version that args name. Without one, it lists the versions.
func (s *session) restore(ctx context.Context, p store.Project, args []string) error {
	versions, err := s.Repairs.Versions(ctx, p)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return s.listVersions(versions)
	}
	id := args[0]
	i := slices.IndexFunc(versions, func(version repair.RestorePoint) bool { return version.ID == id })
	if i < 0 {
		return fault.New("version_unlisted", "version", id)
	}
	status, err := s.Repairs.Restore(ctx, p, versions[i].Source, id)
	if err != nil {
		return err
	}
	return s.printChecked(p, status)
}

func (s *session) listVersions(versions []repair.RestorePoint) error {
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
	s.line("  " + strings.Join(facts, " · "))
	s.line("  " + s.lang.T("version."+string(version.Source), "subject", version.Subject))
}
