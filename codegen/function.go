package codegen

import (
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The names that every loop has.
var (
	frame, row, rowCount = ident("f"), ident("i"), ident("n")
	batch                = frame.dot("In")
)

// function is a loop's Go function under construction.
type function struct {
	*unit
	loop   *physical.Loop
	names  namer
	locals []*local
	// prelude runs once for each batch, and declares what the rows need as they first need it.
	prelude *block
	hoisted map[string]code
	// occurrences counts the loop's calls by their printed form.
	occurrences map[string]int
	// proof is set for the variant that does without checks.
	proof *proof
	// subtotals is set for the variant for few groups.
	subtotals *subtotals
	// readsRow is set by each use of row(), since Go refuses a range variable that has none.
	readsRow bool
}

func (u *unit) newFunction(l *physical.Loop, p *proof) *function {
	f := &function{unit: u, loop: l, proof: p, names: namer{}, hoisted: map[string]code{}, occurrences: map[string]int{}}
	f.prelude = f.newBlock(nil)
	f.names.reserve("f", "i", "n", "g", "s", "vec", "math")
	var count func(e *logical.Expr)
	count = func(e *logical.Expr) {
		if e.Func != nil {
			f.names.reserve(path.Base(e.Func.Symbol.Package), e.Func.Symbol.Name)
			key := e.String()
			if f.occurrences[key]++; f.occurrences[key] > 1 {
				return
			}
		}
		for _, a := range e.Args {
			count(a)
		}
	}
	for _, e := range l.Exprs() {
		count(e)
	}
	return f
}

// hoist returns a variable that the prelude sets to c, if anything reads it.
func (f *function) hoist(hint string, c code) code {
	if _, ok := f.hoisted[c.key]; !ok {
		name, declared := f.names.fresh(hint), false
		f.hoisted[c.key] = primary(name, func() *jen.Statement {
			if !declared {
				declared = true
				f.prelude.add(jen.Id(name).Op(":=").Add(c.jen()))
			}
			return jen.Id(name)
		})
	}
	return f.hoisted[c.key]
}

func (f *function) row() code {
	return primary(row.key, func() *jen.Statement { f.readsRow = true; return row.jen() })
}

func (f *function) vector(c *logical.Column) code {
	return batch.dot("Cols").index(intCode(int64(f.loop.Inputs[c])))
}

// input returns the current row's value in a column of the batch.
func (f *function) input(c *logical.Column) value {
	vector, name := f.vector(c), unexported(c.Name)
	values := f.hoist(name, vector.dot(forms[c.Type.Kind()].read).upTo(rowCount))
	v := value{Type: c.Type, code: loaded(c.Type, values.index(f.row())), null: no}
	switch {
	case f.loop.NotNull.Has(c):
	case f.proof != nil:
		f.proof.add(infix("==", vector.dot("Nulls"), ident("nil")))
	default:
		v.null = f.hoist(name+"Null", vector.dot("NullFlags").call(rowCount)).index(f.row())
	}
	if c.Type.Kind() == vec.IntKind {
		v.magnitude = vector.dot("Magnitude").call()
	}
	return v
}

func (f *function) param(p *logical.Param) value {
	held, name := frame.dot("Params").index(intCode(int64(p.Index))), unexported(p.Name)
	v := value{code: f.hoist(name, loaded(p.Type, held.dot(forms[p.Type.Kind()].fromValue))), null: no}
	if p.Nullable {
		v.null = f.hoist(name+"Null", held.dot("Null"))
	}
	return v
}

// declaration completes the function with the statements that follow its prelude.
func (f *function) declaration(name, doc string, opening []jen.Code, body ...jen.Code) jen.Code {
	for _, l := range f.locals {
		if !l.used {
			l.after.Id("_").Op("=").Id(l.name)
		}
	}
	statements := slices.Concat(opening, f.prelude.statements, body, []jen.Code{jen.Return(jen.Nil())})
	return jen.Add(Comment(name + " " + doc)).Line().
		Func().Id(name).Params(frame.jen().Op("*").Add(f.Runtime("vec", "Frame"))).Error().Block(statements...)
}
