// Package program generates the main packages that package toolchain builds.
package program

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// The variables that plugins export.
const (
	// LoopsVariable is a [][]vec.Loop, with an element for each plan.
	LoopsVariable = "Loops"
	// ScriptVariable is a *script.Script.
	ScriptVariable = "Script"
)

// Loops returns a plugin that holds only the plans' loops.
func Loops(runtimePath string, plans ...*physical.Plan) ([]byte, error) {
	f := codegen.NewFile("main", runtimePath)
	f.Var().Id(LoopsVariable).Op("=").Index().Index().Add(f.Runtime("vec", "Loop")).Values(planNames(len(plans))...).Line()
	for i, p := range plans {
		f.Loops(planName(i), p)
	}
	return f.Source()
}

// Child returns an executable that runs the plans for a host.
func Child(runtimePath string, plans ...*physical.Plan) ([]byte, error) {
	f := codegen.NewFile("main", runtimePath)
	f.Func().Id("main").Params().Block(f.Runtime("child", "Main").Call(planNames(len(plans))...)).Line()
	for i, p := range plans {
		f.Plan(planName(i), p)
	}
	return f.Source()
}

// Task returns the executable that a cluster runs for a query, given the plans of its stages and the names of its formats.
func Task(runtimePath string, plans []*physical.Plan, formatNames []string) ([]byte, error) {
	f := codegen.NewFile("main", runtimePath)
	var linked []jen.Code
	for _, e := range formats.Table {
		if slices.Contains(formatNames, e.Name()) {
			linked = append(linked, f.Runtime(e.Package, e.Variable))
		}
	}
	f.Func().Id("main").Params().Block(f.Runtime("task", "Program").Values(jen.Dict{
		jen.Id("Plans"):   jen.Index().Op("*").Add(f.Runtime("exec", "Plan")).Values(planNames(len(plans))...),
		jen.Id("Formats"): f.Runtime("files", "Formats").Values(linked...),
	}).Dot("Main").Call()).Line()
	for i, p := range plans {
		f.Plan(planName(i), p)
	}
	return f.Source()
}

// Script is a script whose queries have no Plan yet, and their plans in the order of script.Link.
type Script struct {
	*script.Script
	Plans []*physical.Plan
}

// Plugin returns a plugin that holds a whole script.
func Plugin(runtimePath string, s Script) ([]byte, error) {
	f := codegen.NewFile("main", runtimePath)
	s.declare(f)
	return f.Source()
}

// Executable returns a command that runs a script.
func Executable(runtimePath string, s Script) ([]byte, error) {
	f := codegen.NewFile("main", runtimePath)
	args := []jen.Code{jen.Id(ScriptVariable)}
	for _, e := range formats.Table {
		if e.Printed || slices.ContainsFunc(s.Steps, func(step *script.Step) bool { return uses(step, e.Format) }) {
			args = append(args, f.Runtime(e.Package, e.Variable))
		}
	}
	f.Func().Id("main").Params().Block(f.Runtime("program", "Main").Call(args...)).Line()
	s.declare(f)
	return f.Source()
}

// uses reports whether a step may read or write a format.
func uses(step *script.Step, format files.Format) bool {
	only := files.Formats{format}
	if t := step.Definition; t != nil && t.Files != nil {
		return only.Named(t.Files.Format) != nil
	}
	to := step.Target
	return to != nil && (only.Named(to.Format) != nil || to.Format == "" && (to.Location.Query != nil || only.Of(to.Location.Paths[0]) != nil))
}

func (s Script) declare(f *codegen.File) {
	var distinct []*physical.Plan
	args := []jen.Code{f.Literal(s.Script)}
	for _, p := range s.Plans {
		if !slices.Contains(distinct, p) {
			distinct = append(distinct, p)
		}
		args = append(args, jen.Id(planName(slices.Index(distinct, p))))
	}
	f.Add(codegen.Comment(ScriptVariable + " holds the statements of " + s.Source + "."))
	f.Var().Id(ScriptVariable).Op("=").Add(f.Runtime("script", "Link")).Call(args...).Line()
	for i, p := range distinct {
		f.Plan(planName(i), p)
	}
}

// planName ends in a letter, so that no name derived from one plan's is another's.
func planName(i int) string { return fmt.Sprintf("q%dPlan", i+1) }

func planNames(n int) []jen.Code {
	names := make([]jen.Code, n)
	for i := range names {
		names[i] = jen.Id(planName(i))
	}
	return names
}
