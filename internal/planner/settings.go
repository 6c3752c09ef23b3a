package planner

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/distribute"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// settingAliases gives our names for the settings of DuckDB and Spark.
var settingAliases = map[string]string{
	"temp_directory":               "temp_dir",
	"spark.sql.codegen.wholestage": "codegen",
	"spark.sql.cbo.enabled":        "cost_model",
	"spark.sql.shuffle.partitions": "shuffle_partitions",
}

var switchPositions = map[string]string{"on": "on", "true": "on", "off": "off", "false": "off"}

func (c *compilation) set(s *ast.Set) error {
	name, value := s.Name.Name, key(s.Value.Name)
	if alias, ok := settingAliases[name]; ok {
		name = alias
	}
	if position, ok := switchPositions[value]; ok {
		value = position
	}
	// Each of these is true when its setting is off.
	switches := map[string]*bool{"optimizer": &c.config.Optimize.RequiredOnly, "cost_model": &c.config.Optimize.NoCostModel}
	switch {
	case slices.Contains(program.SettingNames, name):
		c.add(&script.Step{Action: script.Set, Setting: name, Text: s.Value.Name})
		return diag.At(s.Value.Span, new(program.Settings).Set(name, s.Value.Name))
	case name == "codegen":
		var mode engine.Mode
		c.onCommit(func() { c.config.Engine.SetMode(mode) })
		c.keepsPlans = true
		return diag.At(s.Value.Span, mode.Set(value))
	case slices.Contains(distribute.SettingNames, name):
		options := c.config.Distribute
		c.onCommit(func() { c.config.Distribute = options })
		return diag.At(s.Value.Span, options.Set(name, value))
	case switches[name] == nil:
		names := slices.Concat([]string{"codegen"}, slices.Sorted(maps.Keys(switches)), program.SettingNames, distribute.SettingNames)
		return diag.Errorf(s.Name.Span, "the setting %q is not supported; the settings are %s", name, strings.Join(names, ", "))
	case value != "on" && value != "off":
		return diag.Errorf(s.Value.Span, "%s must be on or off, not %q", name, s.Value.Name)
	}
	c.onCommit(func() { *switches[name] = value == "off" })
	return nil
}
