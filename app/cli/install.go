package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/release"
)

func (s *session) rollbackCommand() *cobra.Command {
	return newCommand("rollback", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		switched, err := s.Rollback(ctx)
		if err != nil {
			return err
		}
		return s.printSwitched(switched)
	})
}

// consentFlags answer the faults that the window would put as a question.
var consentFlags = map[string]string{
	fault.AociTrialFailed: "--anyway", fault.AociForeign: "--replace", fault.AociFolderRefused: "--per-user",
}

func (s *session) installCommand() *cobra.Command {
	var options release.Options
	command := newCommand("install", cobra.NoArgs, func(ctx context.Context, _ []string) error { return s.install(ctx, options) })
	command.PreRunE = s.refuseEmptyFiles
	flags := command.Flags()
	flags.StringVar(&options.Version, "version", "", s.lang.T("flag.aoci-version", "version", release.Pinned))
	flags.StringVar(&options.Archive.Path, "archive", "", s.lang.T("flag.archive"))
	flags.StringVar(&options.Sums.Path, "sums", "", s.lang.T("flag.sums"))
	flags.StringVar(&options.SHA256, "sha256", "", s.lang.T("flag.sha256"))
	flags.StringVar(&options.Use, "use", "", s.lang.T("flag.use"))
	flags.BoolVar(&options.Anyway, "anyway", false, s.lang.T("flag.anyway"))
	flags.BoolVar(&options.ReplaceForeign, "replace", false, s.lang.T("flag.replace"))
	flags.BoolVar(&options.PerUser, "per-user", false, s.lang.T("flag.per-user"))
	for _, other := range []string{"archive", "sums", "sha256", "replace", "per-user"} {
		command.MarkFlagsMutuallyExclusive("use", other)
	}
	command.MarkFlagsMutuallyExclusive("sums", "sha256")
	return command
}

// refuseEmptyFiles keeps a script's unset variable from turning "use this file" into a download.
func (s *session) refuseEmptyFiles(command *cobra.Command, _ []string) error {
	for _, name := range []string{"use", "archive", "sums", "sha256"} {
		flag := command.Flag(name)
		if flag.Changed && flag.Value.String() == "" {
			return usageError{errors.New(s.lang.T("cli.flag_empty", "flag", "--"+name))}
		}
	}
	return nil
}

// install installs aoci. Where a flag or another way would get past a failure, it names that too.
func (s *session) install(ctx context.Context, options release.Options) error {
	switched, err := s.Install(ctx, options)
	if err == nil {
		return s.printSwitched(switched)
	}
	switch code := fault.Code(err); {
	case code == fault.VersionInvalid || code == fault.HashInvalid:
		return s.asUsageError(err)
	case consentFlags[code] != "":
		s.hint("cli.aoci_consent", "flag", consentFlags[code])
	case strings.HasPrefix(code, "download_") || strings.HasPrefix(code, "proxy_"):
		links := s.Release.LinksFor(options.Version)
		s.hint("cli.aoci_elsewhere", "archive", links.Archive, "sums", links.Sums)
	}
	return err
}

func (s *session) printSwitched(switched engine.Switched) error {
	s.warn(switched.Problems)
	return s.print(switched, func() {
		vouch := s.lang.T("vouch." + string(switched.Aoci.Vouch))
		s.say("cli.aoci_ready", "version", switched.Aoci.Version, "path", switched.Aoci.Path, "vouch", vouch)
		if switched.Aoci.FailedStep != "" {
			s.say("cli.aoci_failed_step", "step", switched.Aoci.FailedStep)
		}
		if switched.Changed && switched.Previous != "" && switched.Previous != switched.Aoci.Version {
			s.say("release.team_warning")
			s.say("cli.aoci_previous", "version", switched.Previous)
		}
		if len(switched.Worsened) > 0 {
			s.say("cli.aoci_worsened", "projects", strings.Join(switched.Worsened, ", "))
		}
	})
}
