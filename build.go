package sqlcgen

import (
	"context"
	"errors"
	"os"

	generated "github.com/sqlc-gen/sqlc-gen/codegen/program"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// BuildOptions says what Build makes.
type BuildOptions struct {
	// Output is the file to write, and may be empty if Emit is not.
	Output string
	// Plugin asks for a Go plugin that this program can load, in place of a static executable.
	Plugin bool
	// Target is the system that an executable is for; the zero value means this one.
	Target toolchain.Target
	// Emit, if set, is a folder in which to keep the source, as a module that go build accepts.
	Emit string
	// Args gives the parameters that locate the files from which schemas are inferred.
	Args program.Args
}

// Build compiles a script, and runs nothing. The script sees the tables of the session's Config, and
// not those that statements have made. Its files decide the plans, but any with their schemas can be read.
func (s *Session) Build(ctx context.Context, sql *Script, options BuildOptions) (err error) {
	defer program.Recover(&err)
	if options.Target == (toolchain.Target{}) {
		options.Target = toolchain.Native
	}
	if options.Plugin && options.Target != toolchain.Native {
		return program.Usagef("a plugin can be built only for the system that sqlc-gen runs on, %s", toolchain.Native)
	}
	fixed, err := s.fixedPlanner()
	if err != nil {
		return err
	}
	compiled, err := fixed.Script(ctx, sql.Name, sql.Statements, options.Args)
	if err != nil {
		return err
	}
	tools, generate := s.engine.Tools(), generated.Executable
	if options.Plugin {
		generate = generated.Plugin
	}
	source, err := generate(tools.RuntimePath(), compiled)
	if err == nil && options.Emit != "" {
		err = tools.Emit(options.Emit, source)
	}
	if err != nil || options.Output == "" {
		return err
	}
	var built string
	if options.Plugin {
		built, err = tools.Plugin(ctx, source)
	} else {
		built, err = tools.Executable(ctx, source, options.Target)
	}
	if err != nil {
		return err
	}
	return install(built, options.Output)
}

// fixedPlanner returns a new planner for code that is to outlive the session.
func (s *Session) fixedPlanner() (*planner.Planner, error) {
	config, err := s.plannerConfig()
	config.Fixed, config.Engine, config.OnLimit = true, engine.New(nil), nil
	return planner.New(config), err
}

func install(built, path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New(path + " is not a plain file, and is not replaced")
	}
	data, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return toolchain.WriteFile(path, data, 0o755)
}
