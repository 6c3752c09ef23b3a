package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func runCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [FILE.sql | FILE.so | -e SQL] [NAME]",
		Short: "Run a script, one named statement of it, or a built plugin",
		Long: "Run a script, one named statement of it, or a built plugin.\n" +
			"With no file, each statement on standard input runs as its semicolon arrives.",
		Example: `  sqlc-gen run -e "SELECT country, sum(total) FROM 'orders.csv' GROUP BY country"
  sqlc-gen run reports.sql TopCustomers --data exports -p since=2026-01-01 -o top.parquet`,
	}
	o, flags := newOptions(process, command), command.Flags()
	o.AddOutput(flags)
	o.AddLimits(flags)
	o.addCluster(command)
	addCodegen(command, &o.codegen)
	keepGoing := flags.Bool("keep-going", false, "report a statement's error and go on with the next")
	o.AddProfile(flags)

	run := func(ctx context.Context) error {
		if filepath.Ext(o.file) == ".so" {
			if o.codegen == sqlcgen.CodegenOff || *keepGoing || o.master != "" {
				return program.Usagef("--codegen off, --keep-going and --master do not apply to a plugin")
			}
			return o.runPlugin(ctx)
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			switch {
			case o.statement == "" && *keepGoing:
				return o.runStream(ctx, session, call, o.KeepGoing)
			case o.statement == "" && o.file == "-":
				return o.runStream(ctx, session, call, nil)
			}
			script, err := o.script(ctx)
			if err == nil {
				err = o.check(ctx, session, script)
			}
			if err != nil {
				return err
			}
			return session.Run(ctx, script, call)
		})
	}
	command.RunE = func(command *cobra.Command, _ []string) error { return o.Profiled(command.Context(), run) }
	return command
}

func (o *options) runStream(ctx context.Context, session *sqlcgen.Session, call sqlcgen.Call, handle func(error) error) error {
	first, err := o.initScript(ctx)
	if err == nil {
		err = session.Run(ctx, first, call)
	}
	if err != nil {
		return err
	}
	name, sql, err := o.open()
	if err != nil {
		return err
	}
	return errors.Join(session.RunStream(ctx, name, sql, call, handle), sql.Close())
}

func (o *options) runPlugin(ctx context.Context) error {
	script, err := sqlcgen.OpenPlugin(o.file)
	if err != nil {
		return err
	}
	return o.RunScript(ctx, script, o.statement, &o.Flags, formats.All())
}
