package codegen

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// subtotals sums a batch by group with plain additions, and then adds each group's sums to its
// states. That takes the test for overflow out of the loop, and pays if groups have several rows.
type subtotals struct {
	*function
	all  code
	rows string
	// fields holds the sums, and flushes the statements that pass them on.
	fields  []string
	flushes []jen.Code
}

const (
	// maxSubtotals lets a byte number them, which needs no bounds check.
	maxSubtotals    = math.MaxUint8 + 1
	minRowsPerGroup = vec.BatchSize / maxSubtotals
	// minSums is how many repay the time to compile another variant.
	minSums = 2
)

var subtotal = ident("subtotal")

func maySubtotal(l *physical.Loop) bool {
	if l.Role != physical.Update || !l.States.Grouped {
		return false
	}
	sums := 0
	for _, c := range l.States.Calls {
		sums += int(vec.Bit(isIntegerSum(c)))
	}
	return sums >= minSums
}

func isIntegerSum(c logical.AggCall) bool {
	return c.Func.Totals && len(c.Args) == 1 && c.Args[0].Type.Kind() == vec.IntKind
}

func (f *function) newSubtotals() *subtotals {
	f.names.reserve(subtotal.key)
	t, fields := f.states[f.loop.States], namer{}
	fields.reserve(t.fields...)
	groups := ident("len").call(f.vec("StatesOf").index(ident(t.name)).call(frame.dot("States")))
	f.proof.add(infix("<=", infix("*", intCode(minRowsPerGroup), groups), batch.dot("Len")))
	return &subtotals{function: f, all: ident(f.names.fresh("subtotals")), rows: fields.fresh("rows")}
}

// begin starts a row.
func (s *subtotals) begin(b *block, groups code) {
	b.add(subtotal.jen().Op(":=").Add(s.all.index(ident("uint8").call(groups.index(row))).address().jen()))
	b.add(subtotal.dot(s.rows).jen().Op("++"))
}

// add takes over a count or a sum of every row, unless it has no bound.
func (s *subtotals) add(b *block, call int, args []value) bool {
	field, totals := s.states[s.loop.States].fields[call], []code{subtotal.dot(s.rows)}
	for _, arg := range args {
		if arg.magnitude.key == "" {
			return false
		}
		s.proof.require(arg.magnitude, math.MaxInt64/vec.BatchSize)
		b.add(subtotal.dot(field).jen().Op("+=").Add(arg.code.jen()))
		s.fields, totals = append(s.fields, field), []code{s.vec("Widen").call(subtotal.dot(field)), totals[0]}
	}
	s.flushes = append(s.flushes, state.dot(field).dot("AddTotal").call(totals...).jen())
	return true
}

func (s *subtotals) pay() bool { return len(s.fields) >= minSums }

// finish declares the subtotals, and returns the loop that adds them to the states.
func (s *subtotals) finish(states code) jen.Code {
	names := []jen.Code{jen.Id(s.rows)}
	for _, field := range s.fields {
		names = append(names, jen.Id(field))
	}
	s.prelude.add(jen.Var().Add(s.all.jen()).Index(jen.Lit(maxSubtotals)).Struct(jen.List(names...).Int64()))
	take := jen.List(state.jen(), subtotal.jen()).Op(":=").List(states.index(group).address().jen(), s.all.index(group).address().jen())
	return jen.For(group.jen().Op(":=").Range().Add(states.jen())).Block(append([]jen.Code{take}, s.flushes...)...)
}
