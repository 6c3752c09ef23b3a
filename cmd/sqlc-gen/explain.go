package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

var explainModes = []string{"simple", "extended", "rules", "cost", "codegen", "analyze"}

func explainCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [FILE.sql | -e SQL] [NAME]",
		Short: "Show how queries are planned and compiled",
		Long: "Show how queries are planned and compiled.\n" +
			"Statements that set up tables in memory are run. Queries are not, and no file is written.",
		Example: `  sqlc-gen explain --mode codegen -e "SELECT sum(range) FROM range(1000) WHERE range % 3 = 0"`,
	}
	o := newOptions(process, command)
	o.AddLimits(command.Flags())
	o.addCluster(command)
	mode := command.Flags().String("mode", "simple", "show `MODE`: "+strings.Join(explainModes, ", "))
	folder := command.Flags().String("package", "", "know the tables and functions of the Go package in `DIR`")

	command.RunE = func(command *cobra.Command, _ []string) error {
		if !slices.Contains(explainModes, *mode) {
			return program.Usagef("there is no mode %q; the modes are %s", *mode, strings.Join(explainModes, ", "))
		}
		script, err := o.script()
		if err != nil {
			return err
		}
		if script = script.Explained(*mode); script.Results() == 0 {
			return program.Usagef("%s has no query to explain", script.Name)
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			if err := declarePackage(command.Context(), session, *folder); err != nil {
				return err
			}
			call.Plans = &separated{Writer: o.Stdout}
			return session.Run(command.Context(), script, call)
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
