package cli

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/database"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/store"
)

func init() {
	register(func(s *session) *cobra.Command {
		command := &cobra.Command{
			Use: "db", Short: s.lang.T("command.db"),
			RunE: func(*cobra.Command, []string) error { return usageError{errors.New("add | check | accept | remove")} },
		}
		command.AddCommand(s.dbAdd(), s.dbCheck(), s.dbAccept(), s.dbRemove())
		return command
	})
}

func (s *session) dbCommand(name string, run func(context.Context, store.Project) (engine.DatabaseReport, error)) *cobra.Command {
	return &cobra.Command{
		Use: name + " PROJECT", Short: s.lang.T("command.db." + name), Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := s.Store.Project(args[0])
			if err != nil {
				return err
			}
			report, err := run(command.Context(), p)
			switch fault.Code(err) {
			case "":
				return s.printDatabases(report)
			case "db_id_invalid", "db_engine_unknown", "db_name_invalid", "db_mysql_namespace", "db_variable_invalid":
				return usageError{errors.New(fault.From(err).Text(s.lang))}
			}
			return err
		},
	}
}

func (s *session) requiredFlag(command *cobra.Command, value *string, name string) {
	command.Flags().StringVar(value, name, "", s.lang.T("flag.db."+name))
	_ = command.MarkFlagRequired(name)
}

func (s *session) dbAdd() *cobra.Command {
	var form database.Form
	var fromStdin bool
	settings := &form.Settings
	command := s.dbCommand("add", func(ctx context.Context, p store.Project) (report engine.DatabaseReport, err error) {
		if fromStdin {
			form.Pasted, err = s.readConnectionString()
		} else if settings.Variable == "" {
			settings.Variable = database.Variable(p, settings.ID)
		}
		if err != nil {
			return report, err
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
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(s.stdin, unicode.BOMOverride(transform.Nop)), database.MaxPasted+1))
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = fault.New("db_string_invalid")
	}
	return string(text), err
}

func (s *session) dbCheck() *cobra.Command {
	return s.dbCommand("check", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		report, err := s.CheckDatabases(ctx, p)
		if report.Project.NeedsAttention {
			s.exit = exitAttention
		}
		return report, err
	})
}

func (s *session) dbAccept() *cobra.Command {
	var source, snapshot string
	command := s.dbCommand("accept", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		return s.AcceptDatabase(ctx, p, source, snapshot)
	})
	s.requiredFlag(command, &source, "source")
	s.requiredFlag(command, &snapshot, "snapshot")
	return command
}

func (s *session) dbRemove() *cobra.Command {
	var source string
	command := s.dbCommand("remove", func(ctx context.Context, p store.Project) (engine.DatabaseReport, error) {
		return s.RemoveDatabase(ctx, p, source)
	})
	s.requiredFlag(command, &source, "source")
	return command
}
