package cli

import (
	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/platform/proc"
)

func init() { register(leaveOutCommand) }

func leaveOutCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use: "leave-out PROJECT PATH...", Short: s.lang.T("command.leave-out"), Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			status, err := s.LeaveOut(command.Context(), p, args[1:], inThisTerminal)
			if err != nil {
				return err
			}
			project := engine.NewProjectStatus(p, status, nil)
			return s.print(project, func() {
				s.say("cli.left_out")
				s.printProject(project)
			})
		},
	}
}

// inThisTerminal lets the person answer aoci where they typed our command. Without a terminal, aoci refuses.
func inThisTerminal(dir, program string, args ...string) error {
	approve := proc.InTerminal(program, args...)
	approve.Dir = dir
	if err := approve.Run(); err != nil {
		return fault.Wrap(err, "leave_out_unapproved")
	}
	return nil
}
