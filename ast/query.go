package ast

// Query is a query body with the clauses that surround it. It is also a Statement.
type Query struct {
	Loc
	With          []CTE
	Recursive     bool
	Body          QueryBody
	OrderBy       []OrderItem
	Limit, Offset Expr
}

// QueryBody is a *Select, *SetOp, *Values or parenthesized *Query.
type QueryBody interface {
	Node
	isQueryBody()
}

// CTE is one entry of a WITH clause.
type CTE struct {
	Name    Ident
	Columns []Ident
	Query   *Query
	// Materialized and NotMaterialized are both false if the choice is left to the optimizer.
	Materialized, NotMaterialized bool
}

// OrderItem is a sort key. Expr is nil for ORDER BY ALL, which is then the only item.
type OrderItem struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// SetOpKind is UNION, INTERSECT or EXCEPT.
type SetOpKind string

// The set operations.
const (
	Union     SetOpKind = "UNION"
	Intersect SetOpKind = "INTERSECT"
	Except    SetOpKind = "EXCEPT"
)

// SetOp combines queries. A UNION has two or more inputs, the others exactly two.
type SetOp struct {
	Loc
	Kind SetOpKind
	All  bool
	// ByName pairs the columns of a UNION by their names.
	ByName bool
	Inputs []QueryBody
}

// Values is a table written out row by row. Rows have equal lengths.
type Values struct {
	Loc
	Rows [][]Expr
}

// Select is one SELECT block.
type Select struct {
	Loc
	Hints      []Hint
	Distinct   bool   // plain DISTINCT
	DistinctOn []Expr // DISTINCT ON, which leaves Distinct false
	Items      []SelectItem
	From       Table // nil without FROM; commas are cross joins
	Where      Expr
	GroupBy    *GroupBy
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr
}

// Hint is one entry of a /*+ ... */ comment, such as BROADCAST(t).
type Hint struct {
	Name   Ident // in lower case
	Tables []Ident
}

// SelectItem is a result column, or a *Star.
type SelectItem struct {
	Expr  Expr
	Alias Ident
}

// GroupBy is a GROUP BY clause, with ROLLUP, CUBE and GROUPING SETS multiplied out.
type GroupBy struct {
	Loc
	All bool // GROUP BY ALL, which has no Sets
	// Sets has one entry for a plain GROUP BY. An expression may appear in several sets, or twice in one.
	Sets [][]Expr
}

// NamedWindow is one entry of a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// Table is something in a FROM clause.
type Table interface {
	Node
	isTable()
}

// TableName refers to a table, view or CTE.
type TableName struct {
	Loc
	Name Ident
}

// TableFile is a quoted path: a file, folder or glob.
type TableFile struct {
	Loc
	Path string
}

// TableCall is a table function such as range(10) or unnest(l). Its arguments may
// refer to the tables on its left.
type TableCall struct {
	Loc
	Call       *Call
	Ordinality bool // WITH ORDINALITY
}

// TableQuery is a subquery or VALUES list.
type TableQuery struct {
	Loc
	Query   *Query
	Lateral bool
}

// Aliased renames a table, and perhaps its first columns.
type Aliased struct {
	Loc
	Table   Table
	Name    Ident
	Columns []Ident
}

// Sampled is TABLESAMPLE or USING SAMPLE.
type Sampled struct {
	Loc
	Table   Table
	Size    Expr // a number of rows, unless Percent
	Percent bool
	Seed    Expr // may be nil
}

// JoinKind tells which rows a Join keeps.
type JoinKind uint8

// The kinds of join. A cross join is an InnerJoin with no condition.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join has at most one of On, Using and Natural. LATERAL VIEW [OUTER] f(x) v AS c
// is an inner [left] join, with no condition, to an Aliased TableCall.
type Join struct {
	Loc
	Kind        JoinKind
	Left, Right Table
	On          Expr
	Using       []Ident
	Natural     bool
}

func (*Query) isQueryBody()  {}
func (*SetOp) isQueryBody()  {}
func (*Values) isQueryBody() {}
func (*Select) isQueryBody() {}

func (*TableName) isTable()  {}
func (*TableFile) isTable()  {}
func (*TableCall) isTable()  {}
func (*TableQuery) isTable() {}
func (*Aliased) isTable()    {}
func (*Sampled) isTable()    {}
func (*Join) isTable()       {}
