package ast

// Statement is one statement of a script.
type Statement interface {
	Node
	isStatement()
}

// Named wraps a statement that stands below a comment such as
//
//	-- name: TopCustomers :many Order
//
// Its span is that of the statement.
type Named struct {
	Loc
	Name        Ident
	Cardinality Ident // "many", "one", "iter" or "exec"; empty if left out
	RowType     Ident // may be empty
	Statement   Statement
}

// CreateMode says what CREATE does about a name that is taken.
type CreateMode uint8

// The modes of CREATE.
const (
	FailIfExists CreateMode = iota
	OrReplace
	IfNotExists
)

// CreateTable declares a table. With neither Format nor Location it is held in memory.
type CreateTable struct {
	Loc
	Mode    CreateMode
	Name    Ident
	Columns []ColumnDef
	Keys    []Key // those of single columns too
	// Format is the lower-case word after USING or STORED AS, such as "csv" or "textfile".
	// ROW FORMAT DELIMITED alone implies "textfile".
	Format Ident
	// Options come from OPTIONS and TBLPROPERTIES, with names in lower case. ROW FORMAT DELIMITED adds
	// delimiter, escape, collection_delimiter, map_key_delimiter, line_delimiter and null.
	Options       []Option
	PartitionedBy []ColumnDef // Type is nil where only a name is given
	Location      Expr        // a string literal, or an expression of parameters
	As            *Query
}

// ColumnDef declares a column. Columns of a primary key are NotNull.
type ColumnDef struct {
	Name    Ident
	Type    *Type
	NotNull bool
}

// Key is a PRIMARY KEY or UNIQUE constraint.
type Key struct {
	Loc
	Primary bool
	Columns []Ident
}

// CreateView names a query.
type CreateView struct {
	Loc
	Mode    CreateMode
	Name    Ident
	Columns []Ident
	Query   *Query
}

// CreateIndex is a non-unique index, which cannot change any result.
type CreateIndex struct {
	Loc
	Name, Table Ident
	Columns     []Ident
}

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Loc
	Name     Ident
	View     bool
	IfExists bool
}

// Insert adds a query's rows to a table.
type Insert struct {
	Loc
	Table   Ident
	Columns []Ident
	Query   *Query
}

// Cache is CACHE TABLE.
type Cache struct {
	Loc
	Table Ident
}

// Uncache is UNCACHE TABLE.
type Uncache struct {
	Loc
	Table    Ident
	IfExists bool
}

// Analyze is ANALYZE TABLE.
type Analyze struct {
	Loc
	Table Ident
}

// Describe lists a query's columns. DESCRIBE t describes SELECT * FROM t.
type Describe struct {
	Loc
	Query *Query
}

// ShowTables is SHOW TABLES.
type ShowTables struct{ Loc }

// Prepare names a statement for Execute.
type Prepare struct {
	Loc
	Name      Ident
	Statement Statement
}

// Execute runs a prepared statement.
type Execute struct {
	Loc
	Name  Ident
	Args  []Expr
	Named []Option
}

// Deallocate forgets a prepared statement.
type Deallocate struct {
	Loc
	Name Ident
}

// Set changes a setting.
type Set struct {
	Loc
	Name  Ident // in lower case, with any dots
	Value Ident // a word, number or string, as text
}

// Explain shows how a statement runs.
type Explain struct {
	Loc
	Mode      string // "simple", "extended", "rules", "cost", "codegen" or "analyze"
	Statement Statement
}

// Copy writes a query's rows to files. COPY t TO copies SELECT * FROM t.
type Copy struct {
	Loc
	Query       *Query
	Path        Expr // a string literal, or an expression of parameters
	PartitionBy []Ident
	// Options have names in lower case. A bare name has the value true, and a bare word as a value is a string.
	Options []Option
}

func (*Query) isStatement()       {}
func (*Named) isStatement()       {}
func (*CreateTable) isStatement() {}
func (*CreateView) isStatement()  {}
func (*CreateIndex) isStatement() {}
func (*Drop) isStatement()        {}
func (*Insert) isStatement()      {}
func (*Cache) isStatement()       {}
func (*Uncache) isStatement()     {}
func (*Analyze) isStatement()     {}
func (*Describe) isStatement()    {}
func (*ShowTables) isStatement()  {}
func (*Prepare) isStatement()     {}
func (*Execute) isStatement()     {}
func (*Deallocate) isStatement()  {}
func (*Set) isStatement()         {}
func (*Explain) isStatement()     {}
func (*Copy) isStatement()        {}
