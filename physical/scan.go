package physical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var compareOps = map[logical.Op]exec.CompareOp{
	logical.OpEq: exec.Equal, logical.OpLt: exec.Less, logical.OpLe: exec.LessEqual,
	logical.OpGt: exec.Greater, logical.OpGe: exec.GreaterEqual,
}

// scan plans a scan under a filter, which may be nil. It returns the conditions that the scan does not test.
func (p *planner) scan(n *logical.Scan, filter *logical.Filter, need logical.ColSet, hints hints) (stream, []*logical.Expr) {
	var tested, rest []*logical.Expr
	var shown logical.Node = n
	if filter != nil {
		for _, cond := range filter.Conds {
			if suitsScan(n, cond) {
				tested = append(tested, cond)
			} else {
				rest = append(rest, cond)
			}
		}
		shown = logical.Where(n, tested...)
	}

	given := need.Union(logical.Uses(rest...))
	outputs := given.Among(n.Columns)
	read := slices.Concat(outputs, logical.Uses(tested...).Minus(given).Among(n.Columns))
	op := &exec.Scan{Table: p.table(n.Table), Outputs: len(outputs)}
	for _, c := range read {
		op.Columns = append(op.Columns, exec.ScanColumn{Index: n.Indexes[slices.Index(n.Columns, c)], Kind: c.Type.Kind()})
	}
	s := source(op, outputs)
	label := "scan " + logical.Printable(n.Table.Name) + " [" + logical.List(outputs) + "]"
	if len(tested) > 0 {
		p.addTests(op, s.stage, read, tested, logical.PropsOf(n).NotNull)
		label += " where " + logical.And(tested...).String()
	}

	var hinted []*logical.Column
	for _, h := range hints.on(logical.SetOf(read...)) {
		target := &op.KeyFilters
		if h.threshold {
			target = &op.Thresholds
		}
		*target = append(*target, exec.Hint{Column: slices.Index(read, h.column), ID: p.subscribe(h.channel)})
		hinted = append(hinted, h.column)
	}
	if len(hinted) > 0 {
		label += " run-time filters [" + logical.List(hinted) + "]"
	}
	return s.shown(shown, label), rest
}

func (p *planner) table(t *logical.Table) int {
	if !slices.Contains(p.Tables, t) {
		p.Tables = append(p.Tables, t)
	}
	return slices.Index(p.Tables, t)
}

// suitsScan reports whether the scan should test cond: it must read one column, and be safe to run on any value.
// A loop of its own must also pay, by running once for each dictionary entry or by sparing other columns their decoding.
func suitsScan(n *logical.Scan, cond *logical.Expr) bool {
	reads := logical.Uses(cond).Among(n.Columns)
	if len(reads) != 1 || cond.CanFail() || cond.IsVolatile() {
		return false
	}
	_, _, compares := asComparison(cond)
	return compares || len(n.Columns) > 1 || reads[0].Type.Kind() == vec.TextKind || cond.Op == logical.OpIn
}

// asComparison recognizes a column compared with a constant or parameter.
func asComparison(cond *logical.Expr) (op exec.CompareOp, with exec.Operand, ok bool) {
	if !cond.Op.IsComparison() {
		return 0, with, false
	}
	comparison, column, other := cond.Op, cond.Args[0], cond.Args[1]
	if isOperand(column) {
		comparison, column, other = comparison.Flipped(), other, column
	}
	if op, ok = compareOps[comparison]; !ok || column.Bare().Op != logical.OpColumn || !isOperand(other) {
		return 0, with, false
	}
	return op, operand(other), true
}

func (p *planner) addTests(op *exec.Scan, stage *Stage, read []*logical.Column, tested []*logical.Expr, notNull logical.ColSet) {
	byColumn := make([][]*logical.Expr, len(read))
	for _, cond := range tested {
		at := slices.IndexFunc(read, logical.Uses(cond).Has)
		byColumn[at] = append(byColumn[at], cond)
	}
	for at, conds := range byColumn {
		loop := &Loop{Role: Compute, Inputs: map[*logical.Column]int{read[at]: 0}, NotNull: notNull}
		predicate := exec.Predicate{Column: at}
		for _, cond := range conds {
			if compare, with, ok := asComparison(cond); ok {
				op.Comparisons = append(op.Comparisons, exec.Comparison{Column: at, Op: compare, With: with})
				continue
			}
			members := membersOf(cond)
			if len(members) > 0 && read[at].Type.Kind() == vec.IntKind {
				op.Comparisons = append(op.Comparisons,
					exec.Comparison{Column: at, Op: exec.GreaterEqual, With: exec.Operand{Value: members[0]}},
					exec.Comparison{Column: at, Op: exec.LessEqual, With: exec.Operand{Value: members[len(members)-1]}})
			}
			if len(members) > 0 && len(members) <= maxListedMembers {
				predicate.Among = members
			}
			if text := function.RequiredText(cond); len(text) > len(predicate.Contains) {
				predicate.Contains = text
			}
			if len(conds) == 1 && cond.Op == logical.OpNot {
				predicate.Excludes = function.RequiredText(cond.Args[0])
			}
			loop.Steps = append(loop.Steps, Step{Expr: cond})
		}
		if len(loop.Steps) > 0 {
			predicate.Loop = p.addLoop(stage, loop)
			op.Predicates = append(op.Predicates, predicate)
		}
	}
}

// membersOf returns in order the integers or texts that cond allows its column, if it lists them.
func membersOf(cond *logical.Expr) []vec.Value {
	if cond.Op != logical.OpIn || cond.Args[0].Bare().Op != logical.OpColumn {
		return nil
	}
	if kind := cond.Args[0].Type.Kind(); kind == vec.IntKind || kind == vec.TextKind {
		return slices.SortedFunc(slices.Values(cond.Set), kind.Compare)
	}
	return nil
}

// maxListedMembers bounds the list that a plan spells out, for the scan to skip by its statistics.
const maxListedMembers = 256
