package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// inlineCTEs puts a definition in the place of its readers if it has only one,
// or costs less to run again than to keep. Filters and join keys can then reach it.
func inlineCTEs(o *optimizer, root logical.Node) logical.Node {
	in := o.newInliner(root)
	if len(in.uses) == 0 {
		return root
	}
	return in.inline(root)
}

// inlineCTEsByCost runs a definition for each of its readers where their filters and join keys save more than that.
func inlineCTEsByCost(o *optimizer, root logical.Node) logical.Node {
	const maxTries = 8 // each try plans the query again
	var joined []*logical.With
	logical.Walk(root, func(n logical.Node) {
		if w, ok := n.(*logical.With); ok && !w.Keep && len(joined) < maxTries && isReadByJoin(w) && !isVolatile(w.Def.Input) {
			joined = append(joined, w)
		}
	})
	for _, w := range slices.Backward(joined) {
		in := o.newInliner(root)
		if use := in.uses[w.ID]; use != nil && !use.repeated && use.readers*use.nodes <= maxInlinedNodes {
			use.forced = true
			// The repeated work is certain and the savings are not, so they must be large.
			if inlined := o.normalized(in.inline(root)); 2*o.queryCost(inlined) < o.queryCost(root) {
				root = inlined
			}
		}
	}
	return root
}

// maxInlinedNodes bounds the copies of one definition, which would double with each CTE that reads the last one twice.
const maxInlinedNodes = 200

func countNodes(root logical.Node) (count int) {
	logical.Walk(root, func(logical.Node) { count++ })
	return count
}

func isReadByJoin(w *logical.With) bool {
	isReader := func(n logical.Node) bool { s, ok := n.(*logical.Shared); return ok && s.ID == w.ID }
	return contains(w.Body, func(n logical.Node) bool { return isJoin(n) && contains(n, isReader) })
}

func (o *optimizer) newInliner(root logical.Node) inliner {
	in := inliner{ids: o.ids, uses: map[int]*cteUse{}, inlined: map[int]logical.Branch{}}
	in.count(root, 0)
	return in
}

type inliner struct {
	ids     *logical.IDs
	uses    map[int]*cteUse
	inlined map[int]logical.Branch
}

type cteUse struct {
	readers, nodes int
	// forced has it inlined however many readers it has.
	forced bool
	// loops counts the recursions and dependent subqueries around the definition.
	loops int
	// repeated says that a reader is within more of them.
	repeated bool
}

func (in inliner) count(n logical.Node, loops int) {
	repeats := false
	switch n := n.(type) {
	case *logical.With:
		in.uses[n.ID] = &cteUse{loops: loops, nodes: countNodes(n.Def.Input)}
	case *logical.Shared:
		if use := in.uses[n.ID]; use != nil {
			use.readers++
			use.repeated = use.repeated || loops > use.loops
		}
	case *logical.Recursive:
		repeats = true
	case *logical.Join:
		repeats = isDependent(n)
	}
	for i, input := range n.Inputs() {
		in.count(input, loops+int(vec.Bit(repeats && i == 1)))
	}
}

func (in inliner) inline(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.With:
		use, def := in.uses[n.ID], logical.Branch{Input: in.inline(n.Def.Input), Columns: n.Def.Columns}
		pays := use.readers == 1 && !use.repeated || isCheap(def.Input, maxCheapWork)
		asked := n.Inline && !isVolatile(def.Input) && use.readers*countNodes(def.Input) <= maxInlinedNodes
		if use.forced || asked || use.readers == 0 || pays && !n.Keep {
			in.inlined[n.ID] = def
			return in.inline(n.Body)
		}
		if body := in.inline(n.Body); body != n.Body || def.Input != n.Def.Input {
			return logical.WithInputs(n, def.Input, body)
		}
		return n
	case *logical.Shared:
		def, ok := in.inlined[n.ID]
		if !ok {
			return n
		}
		input, cols := def.Input, pick(def.Columns, n.Indexes)
		if use := in.uses[n.ID]; use.readers > 1 || isCheap(input, maxCheapWork) {
			var twin func(*logical.Column) *logical.Column
			input, twin = logical.Clone(input, in.ids)
			cols = mapped(cols, twin)
		}
		return &logical.Project{Input: input, Items: aliases(n.Columns, cols)}
	}
	return logical.MapInputs(n, in.inline)
}

// maxCheapWork is the most operations for each row in a definition that is run for every reader.
const maxCheapWork = 40

// isCheap reports whether n only reads a table and does a little plain work on each row.
func isCheap(n logical.Node, budget int) bool {
	switch n := n.(type) {
	case *logical.Scan, *logical.Series:
		return true
	case *logical.Values:
		return len(n.Rows) <= budget
	case *logical.Filter, *logical.Project:
		work := filtered(logical.Exprs(n), func(e *logical.Expr) bool { return !isTrivial(e) })
		budget -= 1 + size(work...)
		return budget >= 0 && !anyGuarded(work) && isCheap(n.Inputs()[0], budget)
	}
	return false
}

// pushPredicateIntoCTE keeps out of a shared definition the rows that none of its readers wants.
func pushPredicateIntoCTE(_ *optimizer, w *logical.With) logical.Node {
	var wanted []*logical.Expr
	var visit func(n logical.Node, conds []*logical.Expr)
	visit = func(n logical.Node, conds []*logical.Expr) {
		if s, ok := n.(*logical.Shared); ok && s.ID == w.ID {
			wanted = append(wanted, renamingOf(s.Columns, pick(w.Def.Columns, s.Indexes)).expr(logical.And(conds...)))
		}
		conds = nil
		if f, ok := n.(*logical.Filter); ok {
			conds = f.Conds
		}
		for _, in := range n.Inputs() {
			visit(in, conds)
		}
	}
	visit(w.Body, nil)
	conds := impliedByColumn(logical.Or(wanted...))
	if len(conds) == 0 {
		return w
	}
	return logical.WithInputs(w, where(w.Def.Input, conds), w.Body)
}
