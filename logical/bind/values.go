package bind

import (
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// values binds a VALUES list to the given types or, without any, to those that each column has in common.
// Runs of constant rows become data, and any other row a SELECT without FROM.
func (s *scope) values(v *ast.Values, types []vec.Type) relation {
	s = s.nested(nil)
	s.clause = clause{name: "VALUES"}
	rows := mapped(v.Rows, s.exprs)
	names := make([]string, len(rows[0]))
	for j := range names {
		names[j] = "col" + strconv.Itoa(j)
		column := mapped(rows, func(row []*logical.Expr) *logical.Expr { return row[j] })
		if types == nil {
			column = unify(v.Rows[0][j], column...)
		}
		for i, e := range column {
			if types != nil {
				e = cast(v.Rows[i][j], e, types[j])
			}
			rows[i][j] = fold(v.Rows[i][j], e)
		}
	}

	var parts []relation
	var run *logical.Values
	for i, row := range rows {
		if slices.ContainsFunc(row, func(e *logical.Expr) bool { return e.Op != logical.OpConst }) {
			s.count(v.Rows[i][0])
			parts, run = append(parts, s.stageOn(oneRow()).project(names, row)), nil
			continue
		}
		if run == nil {
			run = &logical.Values{}
			for j, e := range row {
				run.Columns = append(run.Columns, s.ids.NewColumn(names[j], e.Type))
			}
			parts = append(parts, relation{run, run.Columns, names})
		}
		run.Rows = append(run.Rows, mapped(row, func(e *logical.Expr) vec.Value { return e.Value }))
	}
	return s.concatenate(parts)
}
