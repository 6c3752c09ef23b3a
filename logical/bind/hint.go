package bind

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
)

// hints are what a SELECT asks for the tables of its FROM clause.
type hints []*hint

type hint struct {
	table       ast.Ident
	merge, used bool
}

// hintMerges tells for each of Spark's join hints whether it asks for a merge, or else for a build side.
var hintMerges = map[string]bool{
	"broadcast": false, "broadcastjoin": false, "mapjoin": false, "shuffle_hash": false,
	"merge": true, "mergejoin": true, "shuffle_merge": true,
}

func readHints(written []ast.Hint) (hs hints) {
	for _, h := range written {
		merge, known := hintMerges[h.Name.Name]
		if !known {
			fail(h.Name, "the hint %q is not supported", h.Name.Name)
		}
		for _, table := range h.Tables {
			hs = append(hs, &hint{table: table, merge: merge})
		}
	}
	return hs
}

// apply wraps a table's plan in the hints that give its alias or its name.
func (hs hints) apply(plan logical.Node, alias, name string) logical.Node {
	for _, h := range hs {
		if strings.EqualFold(h.table.Name, alias) || strings.EqualFold(h.table.Name, name) {
			plan, h.used = &logical.Hint{Input: plan, Broadcast: !h.merge, Merge: h.merge}, true
		}
	}
	return plan
}

func (hs hints) requireUsed(names *namespace) {
	for _, h := range hs {
		if !h.used {
			fail(h.table, "the hint names %q, which is not in FROM%s", h.table.Name, diag.Suggest(h.table.Name, names.tables()))
		}
	}
}
