package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// tabulateTextFunctions takes the work on text out of n's expressions where it reads columns of few
// values, to be done once for each value. That runs for all of n's input, so nothing leaves a guard.
func tabulateTextFunctions(o *optimizer, n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Project:
		if n.Tabulated {
			return n
		}
		t := tabulator{optimizer: o, input: n.Input}
		return t.beneath(logical.MapExprs(n, t.always))
	case *logical.Aggregate:
		t := tabulator{optimizer: o, input: n.Input}
		if calls := mapped(n.Calls, t.call); len(t.tables) > 0 {
			return t.beneath(&logical.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls})
		}
	case *logical.Filter:
		// A scan looks up its own conditions, which read one column each.
		plain, mixed := splitMovable(n.Conds, func(cond *logical.Expr) bool { return len(columnsIn(cond)) == 1 })
		t := tabulator{optimizer: o, input: logical.Where(n.Input, plain...)}
		if rest := mapped(mixed, t.ifSafe); len(t.tables) > 0 {
			return passing(t.beneath(&logical.Filter{Input: t.input, Conds: rest}), nil, logical.PropsOf(n).Columns...)
		}
	}
	return n
}

// tabulator collects the expressions over one input that are worth a table, by the columns that they read.
type tabulator struct {
	*optimizer
	input  logical.Node
	tables []*table
}

type table struct {
	keys []*logical.Column
	computer
}

func (t *tabulator) call(c logical.AggCall) logical.AggCall {
	if c.Filter == nil && len(c.Args) == 1 {
		return mapCall(c, t.always)
	}
	return mapCall(c, t.ifSafe)
}

// always rewrites an expression that every row evaluates, and ifSafe one that some may not.
func (t *tabulator) always(e *logical.Expr) *logical.Expr {
	if !t.pays(e) {
		return t.ifSafe(e)
	}
	keys := logical.Uses(e).Among(logical.PropsOf(t.input).Columns)
	at := slices.IndexFunc(t.tables, func(other *table) bool { return slices.Equal(other.keys, keys) })
	if at < 0 {
		at, t.tables = len(t.tables), append(t.tables, &table{keys, computer{ids: t.ids}})
	}
	return logical.Ref(t.tables[at].column("tabulated", e))
}

func (t *tabulator) ifSafe(e *logical.Expr) *logical.Expr {
	if t.pays(e) && !e.CanFail() && !e.IsGuarded() {
		return t.always(e)
	}
	if args := mapped(e.Args, t.ifSafe); !slices.Equal(args, e.Args) {
		return withArgs(e, args...)
	}
	return e
}

func (t *tabulator) pays(e *logical.Expr) bool {
	const minRows, minRepeats, maxSize = 20_000, 8, 200
	if isTrivial(e) || e.Op == logical.OpIsNull || e.Op == logical.OpPrepared || size(e) > maxSize || e.IsVolatile() {
		return false
	}
	keys := columnsIn(e)
	// Equal doubles and intervals may still be spelled apart, so they are no keys.
	suits := func(c *logical.Column) bool {
		return c.Type.Kind() == vec.TextKind || c.Type.Kind() == vec.IntKind && e.Type.Kind() == vec.TextKind
	}
	if len(keys) == 0 || !all(keys, suits) {
		return false
	}
	in := t.estimator.of(t.input)
	return in.rows >= minRows && minRepeats*in.combinations(keys) <= in.rows
}

// beneath returns n over its tables.
func (t *tabulator) beneath(n logical.Node) logical.Node {
	if len(t.tables) == 0 {
		return n
	}
	input := t.input
	for _, table := range t.tables {
		items := append(logical.Pass(logical.PropsOf(input).Columns...), table.items...)
		input = &logical.Project{Input: input, Items: items, Tabulated: true}
	}
	return logical.WithInputs(n, input)
}
