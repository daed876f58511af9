package cli

import (
	"bytes"
	"context"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/database"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func (s *session) dbCommand() *cobra.Command {
	return newGroup("db", s.dbAdd(), s.dbCheck(), s.dbAccept(), s.dbRemove())
}

// dbSubcommand runs an operation on a project, and prints its databases.
func (s *session) dbSubcommand(name string, run func(context.Context, store.Project) (engine.DatabaseReport, error)) *cobra.Command {
	return newCommand(name+" PROJECT", cobra.ExactArgs(1), s.onProject(func(ctx context.Context, p store.Project, _ []string) error {
		report, err := run(ctx, p)
		switch fault.Code(err) {
		case "":
			return s.printDatabases(report)
		case fault.DBIDInvalid, fault.DBEngineUnknown, fault.DBNameInvalid, fault.DBMySQLNamespace, fault.DBVariableInvalid:
			return s.asUsageError(err)
		}
		return err
	}))
}

func (s *session) requiredFlag(command *cobra.Command, value *string, name string) {
	command.Flags().StringVar(value, name, "", s.lang.T("flag.db."+name))
	_ = command.MarkFlagRequired(name)
}

func (s *session) dbAdd() *cobra.Command {
	var form database.Form
	var fromStdin bool
	settings := &form.Settings
	command := s.dbSubcommand("add", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		if fromStdin {
			pasted, err := s.readConnectionString()
			if err != nil {
				return engine.DatabaseReport{}, err
			}
			form.Pasted = pasted
		} else if settings.Variable == "" {
			settings.Variable = database.Variable(p, settings.ID)
		}
		return s.AddDatabase(ctx, p, form)
	})
	s.requiredFlag(command, &settings.ID, "source")
	s.requiredFlag(command, (*string)(&settings.Engine), "engine")
	s.requiredFlag(command, &settings.Database, "database")
	command.Flags().StringArrayVar(&settings.Namespaces, "namespace", nil, s.lang.T("flag.db.namespace"))
	command.Flags().BoolVar(&fromStdin, "dsn-stdin", false, s.lang.T("flag.db.dsn-stdin"))
	command.Flags().StringVar(&settings.Variable, "credential-env", "", s.lang.T("flag.db.credential-env"))
	command.MarkFlagsMutuallyExclusive("dsn-stdin", "credential-env")
	return command
}

func (s *session) readConnectionString() (string, error) {
	// PowerShell saves text as UTF-16.
	decoded := transform.NewReader(s.stdin, unicode.BOMOverride(transform.Nop))
	// One byte past the limit is enough for the form to refuse it.
	text, err := io.ReadAll(io.LimitReader(decoded, database.MaxPasted+1))
	if err != nil {
		return "", err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return "", fault.New("db_string_invalid")
	}
	return string(text), nil
}

func (s *session) dbCheck() *cobra.Command {
	return s.dbSubcommand("check", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		report, err := s.CheckDatabases(ctx, p)
		if report.Project.NeedsAttention {
			s.exit = exitAttention
		}
		return report, err
	})
}

func (s *session) dbAccept() *cobra.Command {
	var source, snapshot string
	command := s.dbSubcommand("accept", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		return s.AcceptDatabase(ctx, p, source, snapshot)
	})
	s.requiredFlag(command, &source, "source")
	s.requiredFlag(command, &snapshot, "snapshot")
	return command
}

func (s *session) dbRemove() *cobra.Command {
	var source string
	command := s.dbSubcommand("remove", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		return s.RemoveDatabase(ctx, p, source)
	})
	s.requiredFlag(command, &source, "source")
	return command
}
