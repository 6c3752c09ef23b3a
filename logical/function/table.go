// Package function is the table of SQL's operators, functions and aggregates,
// and the rules for converting between types. It turns a name and typed
// arguments into calls of plain Go functions in the runtime.
//
// Each file registers the rows of one topic. A row gives the names, a line of
// documentation, an example that the tests run, and the overloads:
//
//	row("repeat", "Repeats text.", "repeat('ab', 2)", "abab",
//		takes(varchar, bigint).gives(varchar, fallible2(fn.Repeat)))
package function

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// Entry is one row of the function table.
type Entry struct {
	Name    string
	Aliases []string
	Topic   string
	Doc     string
	// Example is a SQL expression, and Result its value as text. An aggregate's example reads ExampleTable.
	Example, Result string
	Aggregate       bool

	overloads []overload
}

// ExampleTable is the table over which the examples of aggregates run.
const ExampleTable = "(VALUES (1, 2.0, 'a'), (2, 4.0, 'b'), (6, 9.0, 'b')) AS t(x, y, s)"

var (
	entries []*Entry
	// Rows of different topics may share a name. Their overloads then compete.
	scalars, aggregates = map[string][]*Entry{}, map[string][]*Entry{}
)

// row makes an entry. The first of its space-separated names is the one that plans show.
func row(names, doc, example, result string, overloads ...overload) *Entry {
	all := strings.Fields(names)
	return &Entry{Name: all[0], Aliases: all[1:], Doc: doc, Example: example, Result: result, overloads: overloads}
}

func register(topic string, rows ...*Entry) {
	for _, e := range rows {
		e.Topic = topic
		entries = append(entries, e)
		index := scalars
		if e.Aggregate {
			index = aggregates
		}
		for _, name := range append([]string{e.Name}, e.Aliases...) {
			index[name] = append(index[name], e)
		}
	}
}

func registerAggregates(topic string, rows ...*Entry) {
	for _, e := range rows {
		e.Aggregate = true
	}
	register(topic, rows...)
}

// Entries returns the rows of the table.
func Entries() []*Entry { return slices.Clone(entries) }

// Signatures returns the parameters of each overload, as in "VARCHAR, BIGINT".
func (e *Entry) Signatures() []string {
	signatures := make([]string, len(e.overloads))
	for i, o := range e.overloads {
		signatures[i] = o.String()
	}
	return signatures
}

// Names returns the names of all functions and aggregates, sorted.
func Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(scalars)), maps.Keys(aggregates))
	slices.Sort(names)
	return slices.Compact(names)
}

// IsAggregate reports whether name is that of an aggregate function.
func IsAggregate(name string) bool { return aggregates[strings.ToLower(name)] != nil }

// Scalar returns the expression for a function or operator, with its arguments converted as needed.
func Scalar(name string, args []*logical.Expr) (*logical.Expr, error) {
	return resolve(scalars, name, args, nil)
}

// apply is Scalar for functions that are defined by others.
func apply(name string, args ...*logical.Expr) (*logical.Expr, error) { return Scalar(name, args) }

// These describe a Go function by its shape and number of parameters. It takes the name of the row that calls it.

func total0[R any](f func() R) *logical.Func                 { return logical.Total0("", f) }
func total1[A, R any](f func(A) R) *logical.Func             { return logical.Total1("", f) }
func total2[A, B, R any](f func(A, B) R) *logical.Func       { return logical.Total2("", f) }
func total3[A, B, C, R any](f func(A, B, C) R) *logical.Func { return logical.Total3("", f) }

func total4[A, B, C, D, R any](f func(A, B, C, D) R) *logical.Func { return logical.Total4("", f) }

func checked1[A, R any](f func(A) (R, bool), failure string) *logical.Func {
	return logical.Checked1("", f).Failing(failure)
}

func checked2[A, B, R any](f func(A, B) (R, bool), failure string) *logical.Func {
	return logical.Checked2("", f).Failing(failure)
}

func checked3[A, B, C, R any](f func(A, B, C) (R, bool), failure string) *logical.Func {
	return logical.Checked3("", f).Failing(failure)
}

func checked4[A, B, C, D, R any](f func(A, B, C, D) (R, bool), failure string) *logical.Func {
	return logical.Checked4("", f).Failing(failure)
}

func fallible1[A, R any](f func(A) (R, error)) *logical.Func { return logical.Fallible1("", f) }

func fallible2[A, B, R any](f func(A, B) (R, error)) *logical.Func { return logical.Fallible2("", f) }

func fallible3[A, B, C, R any](f func(A, B, C) (R, error)) *logical.Func {
	return logical.Fallible3("", f)
}

func fallible4[A, B, C, D, R any](f func(A, B, C, D) (R, error)) *logical.Func {
	return logical.Fallible4("", f)
}

// named returns f under a name, unless it has one.
func named(name string, f *logical.Func) *logical.Func {
	if f.Name != "" {
		return f
	}
	copied := *f
	copied.Name = name
	return &copied
}

// takingNull marks the arguments of a new Func that come with a NULL flag.
func takingNull(f *logical.Func, marks ...bool) *logical.Func {
	f.TakesNull = marks
	return f
}

// volatile marks a new Func whose calls must stay as they are written.
func volatile(f *logical.Func) *logical.Func {
	f.Volatile = true
	return f
}
