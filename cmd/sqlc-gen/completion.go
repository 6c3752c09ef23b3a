package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
)

// addCompletions tells shells what a command's arguments and flags may be.
func addCompletions(command *cobra.Command) {
	oneOf := func(choices ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	values := map[string]cobra.CompletionFunc{
		"codegen": oneOf("on", "off", "auto"),
		"format":  oneOf(append(slices.Clone(output.Names), "parquet")...),
		"mode":    oneOf(explainModes...),
		"runtime": oneOf("copy", "import"),
		"data":    folders, "temp-dir": folders, "emit": folders, "package": folders,
	}
	if command.Name() == "bench" {
		values["format"] = oneOf("text", "go")
	}
	for flag, complete := range values {
		_ = command.RegisterFlagCompletionFunc(flag, complete) // it fails for the flags that the command lacks
	}
	if command.ValidArgsFunction == nil {
		command.ValidArgsFunction = completeScript
	}
}

// completeScript offers scripts, and after one the names of its statements.
func completeScript(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 || command.Flags().Lookup("execute") == nil {
		return []string{"sql", "so"}, cobra.ShellCompDirectiveFilterFileExt
	}
	var names []string
	text, _ := os.ReadFile(args[0]) // a missing script has no names
	if script, err := sqlcgen.Parse(command.Context(), args[0], string(text)); err == nil && len(args) == 1 {
		for _, statement := range script.Statements {
			if named, ok := statement.(*ast.Named); ok {
				names = append(names, named.Name.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
