package bind

import (
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
)

var joinKinds = map[ast.JoinKind]logical.JoinKind{
	ast.InnerJoin: logical.InnerJoin, ast.LeftJoin: logical.LeftJoin, ast.RightJoin: logical.LeftJoin,
	ast.FullJoin: logical.FullJoin, ast.SemiJoin: logical.SemiJoin, ast.AntiJoin: logical.AntiJoin,
}

// join lets the right side see the left's columns, with or without LATERAL.
func (s *scope) join(j *ast.Join, hints hints) source {
	left := s.table(j.Left, hints)
	lateral := s.nested(left.names)
	right := lateral.table(j.Right, hints)
	if lateral.reads > 0 && (j.Kind == ast.RightJoin || j.Kind == ast.FullJoin) {
		fail(j.Right, "the right side of a RIGHT or FULL join cannot use the left side's columns")
	}

	kind, pairs := joinKinds[j.Kind], usingPairs(j, left.names, right.names)
	both := left.names
	if !kind.GivesRight() {
		both = &namespace{}
		both.absorb(left.names)
	}
	both.absorb(right.names)
	conds := s.nested(both).conjuncts(clause{name: "ON"}, j.On)
	for _, p := range pairs {
		conds = append(conds, compare(p.at, logical.OpEq, logical.Ref(p.left.unqualified()), logical.Ref(p.right.unqualified())))
	}

	l, r := left.plan, right.plan
	if j.Kind == ast.RightJoin {
		l, r = r, l
	}
	st := s.stageOn(s.joinPlans(j, kind, l, r, conds))
	for _, p := range pairs {
		st.merge(j.Kind, p)
	}
	return source{st.plan(), left.names}
}

// usingPair is a column that USING or NATURAL equates.
type usingPair struct {
	at          ast.Node
	left, right *attribute
}

func usingPairs(j *ast.Join, left, right *namespace) (pairs []usingPair) {
	names := j.Using
	if j.Natural {
		for _, a := range left.starred() {
			if name := (ast.Ident{Loc: j.Loc, Name: a.name}); right.find("", name) != nil {
				names = append(names, name)
			}
		}
		if len(names) == 0 {
			fail(j, "the sides of this NATURAL join have no column in common")
		}
	}
	for _, name := range names {
		find := func(side string, n *namespace) *attribute {
			a := n.find("", name)
			if a == nil {
				fail(name, "the join's %s side has no column %q%s", side, name.Name, diag.Suggest(name.Name, namesOf(n.attributes)))
			}
			return a
		}
		pairs = append(pairs, usingPair{name, find("left", left), find("right", right)})
	}
	return pairs
}

// merge makes a pair's name mean the side that is never padded, or in a full join whichever is there.
func (st *stage) merge(kind ast.JoinKind, p usingPair) {
	p.right.needsTable = true
	switch kind {
	case ast.RightJoin:
		p.left.merged = p.right.unqualified()
	case ast.FullJoin:
		sides := unify(p.at, logical.Ref(p.left.unqualified()), logical.Ref(p.right.unqualified()))
		p.left.merged = st.define(p.left.name, logical.Coalesce(sides...))
	}
}

// joinPlans also finds a place for the subqueries in conds: above an inner join, and otherwise in one of its inputs.
func (b *binder) joinPlans(at *ast.Join, kind logical.JoinKind, left, right logical.Node, conds []*logical.Expr) logical.Node {
	if unnest := unnestOnto(left, kind, right, conds); unnest != nil {
		return unnest
	}
	l, r := b.stageOn(left), b.stageOn(right)
	var plain, late []*logical.Expr
	for _, e := range conds {
		if kind != logical.InnerJoin {
			e = placeInSides(e, l, r, kind == logical.FullJoin)
		}
		if b.isDeferred(e) {
			late = append(late, e)
		} else {
			plain = append(plain, e)
		}
	}
	switch {
	case late == nil:
	case kind == logical.InnerJoin:
		above := b.stageOn(&logical.Join{Left: left, Right: right})
		above.filter(conds)
		return above.plan()
	case kind == logical.FullJoin:
		fail(at.On, "a subquery that uses both sides of a FULL join is not supported")
	default:
		r.filter(append(plain, late...))
		plain = nil
	}
	return &logical.Join{Kind: kind, Left: l.plan(), Right: r.plan(), Conds: plain}
}

// placeInSides places each of e's subqueries, and its shared values too if asked, that needs only one side of a join.
func placeInSides(e *logical.Expr, left, right *stage, values bool) *logical.Expr {
	return e.Transform(func(e *logical.Expr) *logical.Expr {
		if d := left.deferred[e.Column]; d == nil || d.join == nil && !values {
			return e
		}
		switch inputs := left.inputsOf(e); {
		case !inputs.Overlaps(logical.PropsOf(left.input).Out):
			return right.place(e)
		case !inputs.Overlaps(logical.PropsOf(right.input).Out):
			return left.place(e)
		}
		return e
	})
}
