package gopkg

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
)

// Table is a struct type that is marked //sqlcgen:table.
type Table struct {
	Name string
	Span diag.Span
	Row  *Type
	// Container is how callers pass the rows.
	Container Container
	// Rows is the hint of rows=N, or 0.
	Rows int
}

// Container is the word of a directive that says what holds a table's rows.
type Container string

// The containers.
const (
	Values   Container = ""         // []T
	Pointers Container = "pointers" // []*T
	Seq      Container = "seq"      // iter.Seq2[T, error]
	Cached   Container = "cached"   // a columnar copy
)

// Func is a function or variable that is marked //sqlcgen:func.
type Func struct {
	Name, GoName string
	Params       []*Type
	Result       *Type
	// Fails means that an error follows the result.
	Fails bool
}

const directivePrefix = "//sqlcgen:"

// readDirectives adds what the comments of a file declare.
func (p *Package) readDirectives(file *ast.File) error {
	subjects := documented(file)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			text, isDirective := strings.CutPrefix(comment.Text, directivePrefix)
			if !isDirective {
				continue
			}
			var subject types.Object
			if name := subjects[group]; name != nil {
				subject = p.Types.Scope().Lookup(name.Name)
			}
			span := p.span(comment.Pos(), comment.End())
			if err := p.readDirective(strings.Fields(text), subject, span); err != nil {
				return diag.At(span, err)
			}
		}
	}
	return nil
}

// documented maps each doc comment to the one package-level name that it is about.
func documented(file *ast.File) map[*ast.CommentGroup]*ast.Ident {
	subjects := map[*ast.CommentGroup]*ast.Ident{}
	for _, d := range declarations(file) {
		subjects[d.doc] = d.name
	}
	return subjects
}

func (p *Package) readDirective(words []string, subject types.Object, span diag.Span) error {
	switch {
	case len(words) > 0 && words[0] == "table":
		return p.addTable(words[1:], subject, span)
	case len(words) > 0 && words[0] == "func":
		return p.addFunc(words[1:], subject)
	}
	return fmt.Errorf("the directives are %stable and %[1]sfunc", directivePrefix)
}

func (p *Package) addTable(words []string, subject types.Object, span diag.Span) (err error) {
	if _, isType := subject.(*types.TypeName); !isType || !IsPlainStruct(subject.Type()) {
		return fmt.Errorf("%stable belongs directly above a struct type that is not generic, or an alias of one", directivePrefix)
	}
	if len(words) == 0 || strings.Contains(words[0], "=") {
		return fmt.Errorf("give the table a name, like %stable orders", directivePrefix)
	}
	t := &Table{Name: words[0], Span: span}
	if slices.ContainsFunc(p.Tables, func(other *Table) bool { return strings.EqualFold(other.Name, t.Name) }) {
		return fmt.Errorf("there is a table %q already", t.Name)
	}
	for _, word := range words[1:] {
		if err := t.setOption(word); err != nil {
			return err
		}
	}
	t.Row, err = p.RowOf(subject.Type())
	p.Tables = append(p.Tables, t)
	return err
}

// IsPlainStruct reports whether t is a struct type with no open type parameters.
func IsPlainStruct(t types.Type) bool {
	type generic interface {
		TypeParams() *types.TypeParamList
		TypeArgs() *types.TypeList
	}
	if g, ok := t.(generic); ok && g.TypeParams().Len() > g.TypeArgs().Len() {
		return false
	}
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func (t *Table) setOption(word string) error {
	if text, ok := strings.CutPrefix(word, "rows="); ok {
		rows, err := strconv.ParseFloat(text, 64)
		if err != nil || !(rows >= 1) {
			return fmt.Errorf("rows must be a positive number, not %q", text)
		}
		t.Rows = int(min(rows, MaxRowsHint))
		return nil
	}
	switch c := Container(word); {
	case c != Pointers && c != Seq && c != Cached:
		return fmt.Errorf("a table's name may be followed by pointers, seq or cached, and by rows=N, but not by %q", word)
	case t.Container != Values:
		return fmt.Errorf("a table cannot be both %s and %s", t.Container, c)
	default:
		t.Container = c
		return nil
	}
}

// MaxRowsHint fits an int everywhere.
const MaxRowsHint = 1<<31 - 1

func (p *Package) addFunc(words []string, subject types.Object) error {
	var signature *types.Signature
	if _, isType := subject.(*types.TypeName); subject != nil && !isType {
		signature, _ = subject.Type().Underlying().(*types.Signature)
	}
	switch {
	case signature == nil:
		return fmt.Errorf("%sfunc belongs directly above a function, or a variable that holds one", directivePrefix)
	case signature.Variadic() || signature.TypeParams().Len() > 0:
		return fmt.Errorf("a variadic or generic function is not supported; wrap it in a plain one")
	case len(words) > 1:
		return fmt.Errorf("%sfunc takes at most a name", directivePrefix)
	}
	f := &Func{Name: append(words, naming.Snake(subject.Name()))[0], GoName: subject.Name()}
	if slices.ContainsFunc(p.Funcs, func(other *Func) bool { return strings.EqualFold(other.Name, f.Name) }) {
		return fmt.Errorf("there is a function %q already", f.Name)
	}
	p.Funcs = append(p.Funcs, f)
	return p.readSignature(f, signature)
}

func (p *Package) readSignature(f *Func, signature *types.Signature) (err error) {
	results := signature.Results()
	f.Fails = results.Len() == 2 && types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type())
	if results.Len() != 1 && !f.Fails {
		return fmt.Errorf("%s must return one value, or one value and an error", f.GoName)
	}
	if f.Result, err = p.TypeOf(results.At(0).Type()); err != nil {
		return fmt.Errorf("the result of %s cannot be used: %w", f.GoName, err)
	}
	for i := range signature.Params().Len() {
		param, err := p.TypeOf(signature.Params().At(i).Type())
		if err != nil {
			return fmt.Errorf("parameter %d of %s cannot be used: %w", i+1, f.GoName, err)
		}
		f.Params = append(f.Params, param)
	}
	return nil
}
