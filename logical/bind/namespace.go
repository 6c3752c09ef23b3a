package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
)

// relation is a plan with the ordered, named columns that a query or table gives.
type relation struct {
	plan    logical.Node
	columns []*logical.Column
	names   []string
}

// renamed gives new names to the first columns.
func (r relation) renamed(names []ast.Ident) relation {
	if len(names) > len(r.names) {
		fail(names[len(r.names)], "%s for %s", counted(len(names), "name"), counted(len(r.names), "column"))
	}
	r.names = slices.Clone(r.names)
	for i, name := range names {
		r.names[i] = name.Name
	}
	return r
}

func (r relation) branch() logical.Branch { return logical.Branch{Input: r.plan, Columns: r.columns} }

// attribute is a column of a FROM clause.
type attribute struct {
	table, name string
	column      *logical.Column
	// USING joins two attributes: the right one then needs its table's name, and
	// the left one without its table's name means the merged column.
	needsTable bool
	merged     *logical.Column
}

func (a *attribute) unqualified() *logical.Column { return cmp.Or(a.merged, a.column) }

func namesOf(attributes []*attribute) []string {
	return mapped(attributes, func(a *attribute) string { return a.name })
}

// namespace holds the attributes of a FROM clause, in the order of SELECT *.
type namespace struct {
	attributes []*attribute
	byName     map[string][]*attribute
}

// folded is the form in which names are compared.
func folded(name string) string { return strings.ToLower(name) }

// namespaceOf makes a relation's columns those of a table. A repeated name gets a number: a, a_1.
func namespaceOf(table string, r relation) *namespace {
	n, repeats := &namespace{}, map[string]int{}
	for i, written := range r.names {
		name := written
		for n.byName[folded(name)] != nil {
			repeats[folded(written)]++
			name = written + "_" + strconv.Itoa(repeats[folded(written)])
		}
		n.add(&attribute{table: table, name: name, column: r.columns[i]})
	}
	return n
}

func (n *namespace) add(attributes ...*attribute) {
	n.attributes = append(n.attributes, attributes...)
	for _, a := range attributes {
		n.answerTo(a.name, a)
	}
}

func (n *namespace) answerTo(name string, a *attribute) {
	if n.byName == nil {
		n.byName = map[string][]*attribute{}
	}
	n.byName[folded(name)] = append(n.byName[folded(name)], a)
}

// absorb appends the attributes of other.
func (n *namespace) absorb(other *namespace) {
	n.attributes = append(n.attributes, other.attributes...)
	for name, attributes := range other.byName {
		for _, a := range attributes {
			n.answerTo(name, a)
		}
	}
}

// find returns the attribute of that name, or nil. The table may be left empty.
func (n *namespace) find(table string, name ast.Ident) (found *attribute) {
	for _, a := range n.byName[folded(name.Name)] {
		if table == "" && a.needsTable || table != "" && !strings.EqualFold(table, a.table) {
			continue
		}
		if found != nil {
			fail(name, "column %q is ambiguous: both %s and %s have one", name.Name, found.owner(), a.owner())
		}
		found = a
	}
	return found
}

func (a *attribute) owner() string {
	if a.table == "" {
		return "a subquery"
	}
	return strconv.Quote(a.table)
}

// of returns one table's attributes.
func (n *namespace) of(table string) (attributes []*attribute) {
	for _, a := range n.attributes {
		if strings.EqualFold(a.table, table) {
			attributes = append(attributes, a)
		}
	}
	return attributes
}

// starred returns the attributes that * stands for.
func (n *namespace) starred() []*attribute {
	return slices.DeleteFunc(slices.Clone(n.attributes), func(a *attribute) bool { return a.needsTable })
}

func (n *namespace) tables() (tables []string) {
	for _, a := range n.attributes {
		if a.table != "" && (tables == nil || tables[len(tables)-1] != a.table) {
			tables = append(tables, a.table)
		}
	}
	return tables
}
