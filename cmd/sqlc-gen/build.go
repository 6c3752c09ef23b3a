package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func buildCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "build [FILE.sql | -e SQL] [NAME] -o OUT",
		Short: "Compile a script into a static executable or a plugin",
		Long: "Compile a script into a static executable or a plugin.\n" +
			"Nothing is run, and no file's data is embedded. Tables without declared columns take them from their files.",
		Example: `  sqlc-gen build reports.sql --data sample -o reports && ./reports --data exports`,
	}
	o, flags := newOptions(process, command), command.Flags()
	var build sqlcgen.BuildOptions
	flags.StringVarP(&build.Output, "output", "o", "", "write the program to `OUT`")
	flags.BoolVar(&build.Plugin, "plugin", false, "make a Go plugin for sqlc-gen run")
	target := flags.String("target", "", "build for `OS/ARCH` (default $GOOS/$GOARCH, or this system)")
	flags.StringVar(&build.Emit, "emit", "", "keep the source in `DIR`, as a module that go build accepts")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		switch {
		case build.Output == "" && build.Emit == "":
			return program.Usagef("give -o for the program to build, or --emit for its source")
		case sameFile(build.Output, o.file):
			return program.Usagef("-o names the script itself")
		}
		if build.Target, err = parseTarget(*target); err != nil {
			return err
		}
		script, err := o.script(command.Context())
		if err != nil {
			return err
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			build.Args = call.Args
			return session.Build(command.Context(), script, build)
		})
	}
	return command
}

func parseTarget(text string) (toolchain.Target, error) {
	if text == "" {
		return toolchain.Target{OS: cmp.Or(os.Getenv("GOOS"), toolchain.Native.OS), Arch: cmp.Or(os.Getenv("GOARCH"), toolchain.Native.Arch)}, nil
	}
	system, arch, _ := strings.Cut(text, "/")
	if system == "" || arch == "" {
		return toolchain.Target{}, program.Usagef("the target must be like linux/arm64, not %q", text)
	}
	return toolchain.Target{OS: system, Arch: arch}, nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
