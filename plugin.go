package sqlcgen

import (
	"context"

	generated "github.com/sqlc-gen/sqlc-gen/codegen/program"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// Plugin is the named statements of a script that sqlc-gen build --plugin has compiled. It is safe for concurrent use.
type Plugin struct {
	session *Session
	script  *script.Script
}

// LoadPlugin loads a built plugin, which cannot be unloaded. Its statements use the tables of their own
// script and the session's limits. The Tables and DataDir of the session's Config say where else its files lie.
func (s *Session) LoadPlugin(path string) (*Plugin, error) {
	built, err := OpenPlugin(path)
	if err != nil {
		return nil, err
	}
	return &Plugin{s, built}, nil
}

// OpenPlugin is LoadPlugin for tools, which run the steps themselves.
func OpenPlugin(path string) (*script.Script, error) {
	plugin, err := toolchain.New(RuntimeSource(), "").Open(path)
	if err != nil {
		return nil, err
	}
	return toolchain.Variable[*script.Script](plugin, generated.ScriptVariable)
}

// Names lists the statements that have a name.
func (p *Plugin) Names() []string { return p.script.Names() }

// Query pairs a named statement with arguments, which are those of Session.Query.
// Each run starts with the statements that set up the tables that it reads.
func (p *Plugin) Query(name string, args ...any) Query {
	steps := p.script.Only(name)
	if name == "" || steps == nil {
		return Query{err: program.UnknownName(name, p.Names())}
	}
	return newQuery(builtStatement{p, steps}, args)
}

type builtStatement struct {
	*Plugin
	steps []*script.Step
}

func (b builtStatement) plan(context.Context, arguments) (execution, error) {
	return execution{steps: b.steps, run: b.run}, nil
}

func (b builtStatement) run(ctx context.Context, call Call) error {
	config, err := b.session.plannerConfig()
	if err != nil {
		return err
	}
	r := config.Runner
	if r.Locations, _, err = program.Locate(b.script, b.session.config.DataDir, r.Locations, r.Files.Formats); err != nil {
		return err
	}
	return r.DoAll(ctx, b.steps, call, config.OnLimit)
}
