package main

import (
	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/console"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func shellCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "shell",
		Short: "Explore data in a console",
		Long: "Explore data in a console, with history, highlighting and completion.\n" +
			"A statement ends with a semicolon, and :help lists the console's own commands.",
		Example: `  sqlc-gen shell --data exports
  sqlc-gen shell -t logs='logs/*.jsonl.gz' --init views.sql`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	o, flags := &options{Process: process}, command.Flags()
	o.AddData(flags)
	flags.StringVar(&o.Format, "format", "", "print results as `FORMAT`, until :format changes it")
	o.AddLimits(flags)
	addCodegen(command, &o.codegen)

	command.RunE = func(command *cobra.Command, _ []string) error {
		o.file = "-" // so that no table reads what is typed
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			first, err := o.initScript(command.Context())
			if err == nil {
				err = session.Run(command.Context(), first, call)
			}
			if err != nil {
				return err
			}
			return console.Run(command.Context(), process, session, o.Flags)
		})
	}
	return command
}
