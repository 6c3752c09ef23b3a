package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/report"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

var explainModes = []string{"simple", "extended", "rules", "cost", "codegen", "analyze"}

func explainCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [FILE.sql | -e SQL] [NAME]",
		Short: "Show how queries are planned and compiled",
		Long: "Show how queries are planned and compiled.\n" +
			"Statements that set up tables in memory are run. Queries are run only by --mode analyze and --html, and COPY writes nothing.",
		Example: `  sqlc-gen explain --mode codegen -e "SELECT sum(range) FROM range(1000) WHERE range % 3 = 0"
  sqlc-gen explain reports.sql TopCustomers --data exports --mode analyze
  sqlc-gen explain reports.sql --data exports --html plans.html`,
	}
	o := newOptions(process, command)
	o.AddLimits(command.Flags())
	o.addCluster(command)
	mode := command.Flags().String("mode", "simple", "show `MODE`: "+strings.Join(explainModes, ", "))
	folder := command.Flags().String("package", "", "know the tables and functions of the Go package in `DIR`")
	page := command.Flags().String("html", "", "write all of it to the web page `OUT`; with a mode other than analyze, run no query")
	addCodegen(command, &o.codegen)

	command.RunE = func(command *cobra.Command, _ []string) error {
		if !slices.Contains(explainModes, *mode) {
			return program.Usagef("there is no mode %q; the modes are %s", *mode, strings.Join(explainModes, ", "))
		}
		script, err := o.script(command.Context())
		if err != nil {
			return err
		}
		if err := o.checkPage(*page); err != nil {
			return err
		}
		explained := script.Explained(*mode)
		if explained.Results() == 0 {
			return program.Usagef("%s has no query to explain", script.Name)
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			if err := declarePackage(command.Context(), session, *folder); err != nil {
				return err
			}
			if *page != "" {
				measure := *mode == "analyze" || !command.Flags().Changed("mode") && *folder == ""
				queries, err := session.Inspect(command.Context(), script, call.Args, measure)
				if err != nil {
					return err
				}
				return writePage(*page, func(w io.Writer) error { return report.Explain(w, script.Name, queries) })
			}
			call.Plans = &separated{Writer: o.Stdout}
			return session.Run(command.Context(), explained, call)
		})
	}
	return command
}

// separated puts an empty line between what is written to it.
type separated struct {
	io.Writer
	started bool
}

func (s *separated) Write(text []byte) (int, error) {
	if s.started {
		if _, err := s.Writer.Write([]byte("\n")); err != nil {
			return 0, err
		}
	}
	s.started = true
	return s.Writer.Write(text)
}
