package logical

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Query is a bound query.
type Query struct {
	Root Node
	// Output lists the result's columns, which Root has, and Names their headings. A column may repeat.
	Output []*Column
	Names  []string
	Params []*Param
	IDs    *IDs
}

// Fields returns the result's schema.
func (q *Query) Fields() []vec.Field {
	fields := make([]vec.Field, len(q.Output))
	for i, c := range q.Output {
		fields[i] = vec.Field{Name: q.Names[i], Type: c.Type, NotNull: PropsOf(q.Root).NotNull.Has(c)}
	}
	return fields
}

// Node is a relational operator. A node never changes once it is in a plan; copy the struct to vary it.
type Node interface {
	Inputs() []Node
	// mapped returns a copy with m applied to its parts.
	mapped(m Mapper) Node
	derive(p *Props)
	cache() *cached
}

// Table is a stored table as the planner knows it.
type Table struct {
	Name   string
	Fields []vec.Field
	// Stats may be nil, or return nil. It is cheap after the first call.
	Stats func() *vec.Stats
	// Exact says that the plan will read just the rows that Stats describe, and that their counts and ranges are no estimates.
	Exact bool
}

// Scan reads columns of a table.
type Scan struct {
	cached
	Table *Table
	// Alias is the name by which the query, and so its hints, know the table.
	Alias   string
	Columns []*Column
	// Indexes gives each column's position in Table.Fields.
	Indexes []int
}

// Values is a list of constant rows. With one row of no columns it is the FROM of SELECT 1.
type Values struct {
	cached
	Columns []*Column
	Rows    [][]vec.Value
}

// Series is the BIGINTs from Start by Step, up to but without Stop. Each bound
// is a constant or a parameter; a series that depends on rows is an Unnest.
type Series struct {
	cached
	Column            *Column
	Start, Stop, Step *Expr
}

// Filter keeps the rows for which all Conds are true. They are evaluated in order.
type Filter struct {
	cached
	Input Node
	Conds []*Expr
}

// Project gives just the columns that it lists.
type Project struct {
	cached
	Input Node
	Items []Item
	// Tabulated has the items computed only once for each combination of the columns that they read.
	Tabulated bool
}

// Item defines a column from the input's columns, or passes one on if Expr is a reference to Column itself.
type Item struct {
	Column *Column
	Expr   *Expr
}

// Passes reports whether the item hands on an input column.
func (it Item) Passes() bool { return it.Expr.Column == it.Column }

// Join pairs the rows of two inputs for which all Conds are true. Right may use
// Left's columns, as a subquery or LATERAL does, until the optimizer unnests it.
type Join struct {
	cached
	Kind        JoinKind
	Left, Right Node
	Conds       []*Expr

	// Mark is the BOOLEAN result of a MarkJoin: whether the left row has a match.
	Mark *Column
	// Test, for IN and ANY, is a further condition of a MarkJoin under which NULL counts:
	// Mark is NULL if Test is true for none of the rows that Conds match, and NULL for some.
	Test *Expr

	// BuildLeft has the left input be the one held in memory. The optimizer sets it,
	// last of all, and only for inner, outer, semi and anti joins.
	BuildLeft bool
	// Merge asks for a sort-merge join.
	Merge bool
}

// JoinKind says what a join does with its matches.
type JoinKind uint8

// The kinds of join. A right join is a left join with its inputs exchanged.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	FullJoin
	SemiJoin   // the left rows that have a match
	AntiJoin   // those that have none
	MarkJoin   // all left rows, with Mark
	SingleJoin // a left join in which a second match is an error
)

// GivesRight reports whether the join's rows include the right input's columns.
func (k JoinKind) GivesRight() bool { return k <= FullJoin || k == SingleJoin }

// Hint carries a join hint to the optimizer, which removes the node.
type Hint struct {
	cached
	Input Node
	// Broadcast has Input be the build side of the join above, and Merge makes that a sort-merge join.
	Broadcast, Merge bool
}

// Aggregate gives a row for each distinct value of Keys, or exactly one if there are no keys.
type Aggregate struct {
	cached
	Input Node
	Keys  []*Column
	Calls []AggCall
}

// GroupingSets is the union of several aggregations of one input. The optimizer lowers it.
type GroupingSets struct {
	cached
	Input Node
	// Keys are input columns, and Grouped the new columns that show them, NULL outside their sets.
	Keys, Grouped []*Column
	// Sets list positions in Keys, and SetNumber is the BIGINT position in Sets of a row's set.
	Sets      [][]int
	SetNumber *Column
	Calls     []AggCall
}

// SortKey is a column to order by.
type SortKey struct {
	Column                 *Column
	Descending, NullsFirst bool
}

// Window adds columns that are computed over ordered partitions of its input.
type Window struct {
	cached
	Input     Node
	Partition []*Column
	Order     []SortKey
	Calls     []WindowCall
	// Top, if not 0, says that a filter above drops the rows whose rank is above it.
	Top int
}

// WindowCall is one use of a window function, as exec.WindowCall describes it.
// Args and offsets are columns, constants or parameters.
type WindowCall struct {
	// AggCall's Column is the result and its Args are the arguments. The rest is for exec.Aggregated.
	AggCall
	Kind        exec.WindowFunc
	IgnoreNulls bool

	Unit                   exec.FrameUnit
	Start, End             exec.FrameEdge
	StartOffset, EndOffset *Expr
	Exclude                exec.FrameExclusion
}

// Sort orders its input. Filters, projections and limits above it keep the order.
type Sort struct {
	cached
	Input Node
	Keys  []SortKey
}

// Limit skips Offset rows and gives at most Count. Each is nil, or a BIGINT
// constant or parameter, where NULL is as nil.
type Limit struct {
	cached
	Input         Node
	Count, Offset *Expr
}

// Union gives all the rows of each branch in turn.
type Union struct {
	cached
	Columns  []*Column
	Branches []Branch
}

// Branch is a plan with the columns that it supplies to another node's, of the same types.
type Branch struct {
	Input   Node
	Columns []*Column
}

// Unnest repeats each row for the elements of its Lists, side by side, padding the shorter with NULL.
type Unnest struct {
	cached
	Input           Node
	Lists, Elements []*Column
	// Ordinal, if set, is the element's position from 1.
	Ordinal *Column
	// Outer gives a row of NULL elements where there would be none.
	Outer bool
}

// With runs Def once, and then Body, whose Shared nodes read Def's rows.
type With struct {
	cached
	ID   int
	Name string
	Def  Branch
	Body Node
	// Keep and Inline are what the query asks for, with MATERIALIZED and NOT MATERIALIZED.
	Keep, Inline bool
}

// Around returns a copy of n with another definition and body.
func (n *With) Around(def Branch, body Node) *With {
	return &With{ID: n.ID, Name: n.Name, Def: def, Body: body, Keep: n.Keep, Inline: n.Inline}
}

// Shared reads the rows of the With node above that has this ID, or the last round's rows of such a Recursive.
type Shared struct {
	cached
	ID      int
	Name    string
	Columns []*Column
	// Indexes gives each column's position in the definition's, and NotNull those known to hold no NULL.
	Indexes []int
	NotNull ColSet
}

// Recursive gives the rows of Seed, then those of Step run on the last round's rows, until a round has none.
type Recursive struct {
	cached
	ID         int
	Name       string
	Columns    []*Column
	Seed, Step Branch
	// Distinct drops rows that were given before.
	Distinct bool
}

// Where returns input filtered by conds, or input itself if there are none.
func Where(input Node, conds ...*Expr) Node {
	if len(conds) == 0 {
		return input
	}
	return &Filter{Input: input, Conds: And(conds...).Terms(OpAnd)}
}

// Pass returns the items that hand on cols.
func Pass(cols ...*Column) []Item {
	items := make([]Item, len(cols))
	for i, c := range cols {
		items[i] = Item{c, Ref(c)}
	}
	return items
}

// Extend returns input with further columns.
func Extend(input Node, items ...Item) Node {
	if len(items) == 0 {
		return input
	}
	return &Project{Input: input, Items: append(Pass(PropsOf(input).Columns...), items...)}
}
