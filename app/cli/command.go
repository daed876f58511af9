package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/store"
)

// commands lists every command. A new one needs a line here, and the text "command.<name>" in the catalogue.
func (s *session) commands() []*cobra.Command {
	return []*cobra.Command{
		s.openCommand(), s.quitCommand(), s.serveCommand(),
		s.installCommand(), s.rollbackCommand(), s.updateCommand(), s.withdrawCommand(),
		s.attachCommand(), s.detachCommand(), s.setCommand(), s.scopeCommand(), s.leaveOutCommand(),
		s.statusCommand(), s.checkCommand(), s.doctorCommand(), s.spendCommand(), s.entriesCommand(), s.worktreesCommand(),
		s.updateIndexCommand(), s.rewriteCommand(), s.saveCommand(), s.combineCommand(),
		s.restoreCommand(), s.locateCommand(), s.showIndexCommand(), s.adoptIndexCommand(),
		s.dbCommand(), s.notesCommand(), s.searchCommand(),
		s.mcpCommand(), s.callCommand(), s.agentsCommand(),
		// Only our own programs run these.
		hidden(s.bridgeCommand()), hidden(s.refreshCommand()), hidden(s.restartCommand()), hidden(s.watchResidentCommand()),
	}
}

// action is what a command does with its arguments.
type action func(ctx context.Context, args []string) error

// projectAction is for a command whose first argument names a project. It gets the other arguments.
type projectAction func(ctx context.Context, p store.Project, args []string) error

func newCommand(usage string, accepted cobra.PositionalArgs, run action) *cobra.Command {
	return &cobra.Command{
		Use:  usage,
		Args: accepted,
		RunE: func(command *cobra.Command, args []string) error { return run(command.Context(), args) },
	}
}

// newGroup makes a command that only holds others.
func newGroup(name string, members ...*cobra.Command) *cobra.Command {
	var names []string
	for _, member := range members {
		if !member.Hidden {
			names = append(names, member.Name())
		}
	}
	group := newCommand(name, cobra.ArbitraryArgs, func(context.Context, []string) error {
		return usageError{errors.New(strings.Join(names, " | "))}
	})
	group.AddCommand(members...)
	return group
}

func hidden(command *cobra.Command) *cobra.Command {
	command.Hidden = true
	return command
}

// onProject finds the attached project for an action.
func (s *session) onProject(run projectAction) action { return withProjectFrom(s.Store.Project, run) }

// onProjectOrWorktree also takes a path inside one of a project's worktrees.
func (s *session) onProjectOrWorktree(run projectAction) action {
	return withProjectFrom(s.ProjectOrWorktree, run)
}

func withProjectFrom(find func(slugOrPath string) (store.Project, error), run projectAction) action {
	return func(ctx context.Context, args []string) error {
		p, err := find(args[0])
		if err != nil {
			return err
		}
		return run(ctx, p, args[1:])
	}
}

// describe gives each command below parent its line of help, such as "command.db.add".
func (s *session) describe(parent *cobra.Command, parentKey string) {
	for _, command := range parent.Commands() {
		key := parentKey + "." + command.Name()
		if !command.Hidden {
			command.Short = s.lang.T(key)
		}
		s.describe(command, key)
	}
}

// optional is a command's only argument, or "" if it was left out.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
