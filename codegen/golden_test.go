package codegen

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type catalog map[string]*logical.Table

func (c catalog) Relation(name string) (bind.Relation, error) {
	return bind.Relation{Table: c[name]}, nil
}
func (catalog) Files(bind.Files) (*logical.Table, error) { return nil, errors.ErrUnsupported }
func (catalog) Names() []string                          { return nil }
func (catalog) Function(string) bind.Function            { return nil }

func (c catalog) add(name string, rows float64, notNull bool, columns map[string]vec.Type, order ...string) {
	t := &logical.Table{Name: name, Stats: func() *vec.Stats { return &vec.Stats{Rows: rows} }}
	for _, column := range order {
		t.Fields = append(t.Fields, vec.Field{Name: column, Type: columns[column], NotNull: notNull})
	}
	c[name] = t
}

func testCatalog() catalog {
	key, money, text, date := vec.BigInt.Type(), vec.DecimalOf(15, 2), vec.Varchar.Type(), vec.Date.Type()
	types := map[string]vec.Type{
		"c_custkey": key, "c_mktsegment": text,
		"o_orderkey": key, "o_custkey": key, "o_orderdate": date, "o_shippriority": vec.Integer.Type(),
		"l_orderkey": key, "l_quantity": money, "l_extendedprice": money, "l_discount": money, "l_tax": money,
		"l_returnflag": text, "l_linestatus": text, "l_shipdate": date,
		"type": text, "2nd": vec.Integer.Type(), "weight": vec.Double.Type(),
	}
	c := catalog{}
	c.add("customer", 150e3, true, types, "c_custkey", "c_mktsegment")
	c.add("orders", 1.5e6, true, types, "o_orderkey", "o_custkey", "o_orderdate", "o_shippriority")
	c.add("lineitem", 6e6, true, types,
		"l_orderkey", "l_quantity", "l_extendedprice", "l_discount", "l_tax", "l_returnflag", "l_linestatus", "l_shipdate")
	c.add("parcels", 100, false, types, "type", "2nd", "weight")
	return c
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The golden files are a package of their own, so the compiler and go vet check them too.
func TestGoldenSource(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.sql")) {
		name := strings.TrimSuffix(filepath.Base(path), ".sql")
		statements := must(ast.Parse(t.Context(), &diag.Source{Name: path, Text: string(must(os.ReadFile(path)))}))
		bound := must(bind.Query(t.Context(), statements[0].(*ast.Query), testCatalog(), bind.Options{}))
		f := NewFile("golden", RuntimePath)
		f.Plan(exported(name), physical.New(must(optimize.Optimize(t.Context(), bound, optimize.Options{Check: true}))))
		got, golden := string(must(f.Source())), filepath.Join("internal", "golden", name+".go")
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(golden))), got); diff != "" {
			t.Errorf("%s differs; run with -update if that is meant:\n%s", golden, diff)
		}
	}
}

func TestEnumerationsAreComplete(t *testing.T) {
	for last, want := range map[any]string{
		vec.TextKind: "TextKind", vec.Map: "Map", exec.GreaterEqual: "GreaterEqual", exec.BuildAnti: "BuildAnti",
		exec.Groups: "Groups", exec.Following: "Following", exec.ExcludeTies: "ExcludeTies", exec.Aggregated: "Aggregated",
	} {
		if v := reflect.ValueOf(last); enumerations[v.Type()][v.Uint()] != want {
			t.Errorf("the names of %T are out of step", last)
		}
	}
}

func TestCommentHoldsAnyText(t *testing.T) {
	got := fmt.Sprintf("%#v", Comment("a */ b\r\ngo:build x\n+build y\n\x00\ufeff\u2028"))
	want := "// a */ b\n// go:build x\n// + build y\n// \\x00\\ufeff\\u2028"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
