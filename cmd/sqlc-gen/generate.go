package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/codegen/typed"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func generateCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "generate FILE.sql...",
		Short: "Turn named queries into Go functions over a package's own types",
		Long: "Turn named queries into Go functions over a package's own types.\n" +
			"Each FILE.sql becomes FILE_sql.go in the package in the working directory. The files share their declarations.",
		Example: `  //go:generate sqlc-gen generate queries.sql`,
		Args:    cobra.MinimumNArgs(1),
	}
	var config typed.Config
	flags := command.Flags()
	check := flags.Bool("check", false, "write nothing, and fail if any output is stale")
	flags.BoolVar(&config.Bench, "bench", false, "add Go benchmarks of codegen on and off, in FILE_sql_test.go")
	runtime := flags.String("runtime", "copy", "keep a private copy of the runtime in the module, or import it: `copy|import`")

	command.RunE = func(command *cobra.Command, files []string) error {
		if *runtime != "copy" && *runtime != "import" {
			return program.Usagef("--runtime must be copy or import, not %q", *runtime)
		}
		config.Files, config.ImportRuntime, config.Runtime = files, *runtime == "import", sqlcgen.RuntimeSource()
		output, err := typed.Generate(command.Context(), config)
		if err != nil {
			return err
		}
		if *check {
			return checkCurrent(output.Stale())
		}
		for _, note := range output.Notes {
			_, _ = fmt.Fprintln(process.Stderr, "note:", note) // there is nowhere left to report to
		}
		return output.Write()
	}
	return command
}

func checkCurrent(stale []string) error {
	if len(stale) == 0 {
		return nil
	}
	return fmt.Errorf("generated code is stale; run go generate for:\n  %s", strings.Join(stale, "\n  "))
}

// declarePackage lets a session plan queries over the Go package in a folder, unless that is "".
func declarePackage(ctx context.Context, session *sqlcgen.Session, folder string) error {
	if folder == "" {
		return nil
	}
	declarations, err := typed.LoadDeclarations(ctx, folder, sqlcgen.RuntimeSource())
	if err == nil {
		session.Declare(declarations)
	}
	return err
}
