// Command sqlc-gen runs SQL over files, and compiles it to Go.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// commands has a line for each subcommand.
var commands = []func(*program.Process) *cobra.Command{
	runCommand,
	buildCommand,
	generateCommand,
	explainCommand,
	benchCommand,
	shellCommand,
}

const examples = `  sqlc-gen run -e "SELECT country, sum(total) FROM 'orders.csv' GROUP BY country"
  sqlc-gen shell --data exports
  sqlc-gen build reports.sql --data sample -o reports
  source <(sqlc-gen completion bash)`

// version is what Go stamped on the program: a tag, or else a commit.
func version() string {
	stamp := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		stamp = cmp.Or(info.Main.Version, stamp)
	}
	return fmt.Sprintf("%s, built with %s for %s/%s", stamp, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	process := &program.Process{Name: "sqlc-gen", Stdin: stdin, Stdout: stdout, Stderr: stderr}
	started := false
	root := &cobra.Command{
		Use:              process.Name,
		Short:            "Run SQL over files, and compile it to Go",
		Example:          examples,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	for _, newCommand := range commands {
		command := newCommand(process)
		command.Flags().SortFlags = false
		addCompletions(command)
		root.AddCommand(command)
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return process.Run(func(ctx context.Context) error {
		command, err := root.ExecuteContextC(ctx)
		if err != nil && !started {
			return program.Usagef("%w; see %s --help", err, command.CommandPath())
		}
		return err
	})
}
