package ast

// Expr is a scalar expression. Nodes are always held by pointer.
type Expr interface {
	Node
	isExpr()
}

// LiteralKind tells how to read a Literal's Text.
type LiteralKind uint8

// The kinds of literal.
const (
	Null    LiteralKind = iota
	Bool                // "true" or "false"
	Integer             // any number of digits, perhaps after a minus sign
	Decimal             // digits with a point, perhaps after a minus sign
	Float               // a number with an exponent
	String              // the value, with quoting undone
)

// Literal is a constant.
type Literal struct {
	Loc
	Kind LiteralKind
	Text string
}

// Column is a dotted name: a column, perhaps after its table and before struct fields.
type Column struct {
	Loc
	Parts []Ident
}

// Star is * or t.*. It appears only as a SelectItem's expression.
type Star struct {
	Loc
	Table   Ident // a table or a struct column, if any
	Exclude []*Column
	Replace []SelectItem
}

// Param is :name or $name, or else $1 or ?, which have a Position from 1 and no Name.
type Param struct {
	Loc
	Name     string
	Position int
}

// Op is an operator, in its canonical spelling.
type Op string

// The operators of Unary, Binary, Logical and Quantified.
const (
	Not       Op = "NOT"
	IsNull    Op = "IS NULL"
	IsNotNull Op = "IS NOT NULL"
	BitNot    Op = "~"

	Plus       Op = "+" // also unary
	Minus      Op = "-" // also unary
	Times      Op = "*"
	Divide     Op = "/"
	IntDivide  Op = "//"
	Modulo     Op = "%"
	Concat     Op = "||"
	BitAnd     Op = "&"
	BitOr      Op = "|"
	ShiftLeft  Op = "<<"
	ShiftRight Op = ">>"

	Eq          Op = "="
	Ne          Op = "!="
	Lt          Op = "<"
	Le          Op = "<="
	Gt          Op = ">"
	Ge          Op = ">="
	Distinct    Op = "IS DISTINCT FROM"
	NotDistinct Op = "IS NOT DISTINCT FROM"

	And Op = "AND"
	Or  Op = "OR"
)

// Unary applies a prefix or postfix operator.
type Unary struct {
	Loc
	Op  Op
	Arg Expr
}

// Binary is arithmetic or a comparison.
type Binary struct {
	Loc
	Op          Op
	Left, Right Expr
}

// Logical is AND or OR of two or more conditions.
type Logical struct {
	Loc
	Op   Op
	Args []Expr
}

// Between is Arg BETWEEN Low AND High.
type Between struct {
	Loc
	Arg, Low, High Expr
}

// InList is Arg IN (List). The list may be empty.
type InList struct {
	Loc
	Arg  Expr
	List []Expr
}

// Case is a CASE expression. Operand and Else may be nil.
type Case struct {
	Loc
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct{ Cond, Then Expr }

// Cast is CAST, TRY_CAST, :: or a typed literal.
type Cast struct {
	Loc
	Arg  Expr
	Type *Type
	Try  bool
}

// Field selects a struct's field from something other than a name.
type Field struct {
	Loc
	Arg  Expr
	Name Ident
}

// Call is a call of a scalar, aggregate, window or table function.
type Call struct {
	Loc
	Name        Ident // in lower case
	Args        []Expr
	Named       []Option // name := value or name => value; in table functions, name = value too
	Distinct    bool
	OrderBy     []OrderItem
	Filter      Expr
	IgnoreNulls bool
	Over        *Window
}

// Option is a named value: an argument, or an option of a table or of COPY.
type Option struct {
	Name  Ident
	Value Expr
}

// Lambda is a function written as an argument.
type Lambda struct {
	Loc
	Params []Ident
	Body   Expr
}

// Subquery is a query used as one value.
type Subquery struct {
	Loc
	Query *Query
}

// Exists is EXISTS (Query).
type Exists struct {
	Loc
	Query *Query
}

// Quantified is Arg Op ANY (...) or Arg Op ALL (...), over a Query or else a List.
type Quantified struct {
	Loc
	Op    Op
	All   bool
	Arg   Expr
	Query *Query
	List  Expr
}

// Window is what follows OVER, or an entry of a WINDOW clause.
type Window struct {
	Loc
	Base        Ident // the named window that this one is or extends, if any
	PartitionBy []Expr
	OrderBy     []OrderItem
	Frame       *Frame
}

// Frame picks the rows of a partition that a window function sees.
type Frame struct {
	Loc
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units of a frame.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// Bound is one end of a Frame. Only Preceding and Following have an Offset.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// BoundKind places a Bound relative to the current row.
type BoundKind uint8

// The kinds of bound, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Exclusion is a frame's EXCLUDE clause.
type Exclusion uint8

// The rows that a frame may leave out.
const (
	ExcludeNothing Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

func (*Literal) isExpr()    {}
func (*Column) isExpr()     {}
func (*Star) isExpr()       {}
func (*Param) isExpr()      {}
func (*Unary) isExpr()      {}
func (*Binary) isExpr()     {}
func (*Logical) isExpr()    {}
func (*Between) isExpr()    {}
func (*InList) isExpr()     {}
func (*Case) isExpr()       {}
func (*Cast) isExpr()       {}
func (*Field) isExpr()      {}
func (*Call) isExpr()       {}
func (*Lambda) isExpr()     {}
func (*Subquery) isExpr()   {}
func (*Exists) isExpr()     {}
func (*Quantified) isExpr() {}
