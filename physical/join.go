package physical

import (
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// joinKinds gives the operator for each kind of join when it builds on its right input, and on its left.
var joinKinds = map[logical.JoinKind][2]exec.JoinKind{
	logical.InnerJoin:  {exec.Inner, exec.Inner},
	logical.LeftJoin:   {exec.ProbeOuter, exec.BuildOuter},
	logical.FullJoin:   {exec.FullOuter, exec.FullOuter},
	logical.SemiJoin:   {exec.ProbeSemi, exec.BuildSemi},
	logical.AntiJoin:   {exec.ProbeAnti, exec.BuildAnti},
	logical.MarkJoin:   {exec.Mark},
	logical.SingleJoin: {exec.Single},
}

// side is one input of a join.
type side struct {
	node logical.Node
	has  logical.ColSet
	keys []*logical.Column
	// bounds are what the join's inequalities compare.
	bounds logical.ColSet
	// computed defines the keys and bounds that are not columns already.
	computed []logical.Item
	stream
}

// joinPlan is a join taken apart.
type joinPlan struct {
	*logical.Join
	probe, build side
	nullsMatch   []bool
	residual     []*logical.Expr
	// atMost and atLeast pair a build column with the probe column that residual requires it to be that of.
	atMost, atLeast []*logical.Column
	test            *logical.Expr
	nullAware       bool
}

func (p *planner) takeApart(n *logical.Join) *joinPlan {
	j := &joinPlan{Join: n, test: n.Test}
	j.probe = side{node: n.Left, has: logical.PropsOf(n.Left).Out}
	j.build = side{node: n.Right, has: logical.PropsOf(n.Right).Out}
	if n.BuildLeft {
		j.probe, j.build = j.build, j.probe
	}
	for _, cond := range n.Conds {
		// A key is computed for every row, so one that can fail stays behind the conditions before it.
		if cond.CanFail() && len(j.residual) > 0 && len(j.build.keys) > 0 || !p.addKey(j, cond) {
			j.residual = append(j.residual, cond)
		}
	}
	if len(n.Conds) == 0 && n.Test != nil && n.Test.Op == logical.OpEq && p.addKey(j, n.Test) {
		j.test, j.nullAware = nil, true
	}
	if len(j.build.keys) == 0 {
		for _, cond := range j.residual {
			p.addBound(j, cond)
		}
	}
	return j
}

// addKey makes cond a key of the join, if it equates something of one side with something of the other.
func (p *planner) addKey(j *joinPlan, cond *logical.Expr) bool {
	if cond.Op != logical.OpEq && cond.Op != logical.OpSame || cond.IsVolatile() {
		return false
	}
	a, b, _, ok := j.operands(cond)
	if !ok {
		return false
	}
	j.probe.keys = append(j.probe.keys, p.columnOn(&j.probe, "key", a))
	j.build.keys = append(j.build.keys, p.columnOn(&j.build, "key", b))
	j.nullsMatch = append(j.nullsMatch, cond.Op == logical.OpSame && a.Nullable(logical.PropsOf(j.probe.node).NotNull) &&
		b.Nullable(logical.PropsOf(j.build.node).NotNull))
	return true
}

// addBound notes an inequality by which the build side can be searched. Both its operands are then computed for every row.
func (p *planner) addBound(j *joinPlan, cond *logical.Expr) {
	if !cond.Op.IsComparison() || cond.IsGuarded() {
		return
	}
	probe, build, op, ok := j.operands(cond)
	bound := map[logical.Op]*[]*logical.Column{logical.OpGt: &j.atMost, logical.OpGe: &j.atMost, logical.OpLt: &j.atLeast, logical.OpLe: &j.atLeast}[op]
	if kind := probe.Type.Kind(); ok && bound != nil && *bound == nil && (kind == vec.IntKind || kind == vec.FloatKind) {
		*bound = []*logical.Column{p.columnOn(&j.build, "bound", build), p.columnOn(&j.probe, "bound", probe)}
		j.build.bounds.Add((*bound)[0])
		j.probe.bounds.Add((*bound)[1])
	}
}

// operands turns a comparison so that the probe side comes first, and reports whether it has an operand on each side.
func (j *joinPlan) operands(cond *logical.Expr) (probe, build *logical.Expr, op logical.Op, ok bool) {
	within := func(e *logical.Expr, s side) bool { return !logical.Uses(e).Empty() && logical.Uses(e).SubsetOf(s.has) }
	if probe, build, op = cond.Args[0], cond.Args[1], cond.Op; within(build, j.probe) {
		probe, build, op = build, probe, op.Flipped()
	}
	return probe, build, op, within(probe, j.probe) && within(build, j.build)
}

// columnOn returns e as a column of one side.
func (p *planner) columnOn(s *side, name string, e *logical.Expr) *logical.Column {
	c := e.Bare().Column
	if c == nil {
		c = p.ids.NewColumn(name, e.Type)
		s.computed = append(s.computed, logical.Item{Column: c, Expr: e})
	}
	return c
}

func (j *joinPlan) bound(columns []*logical.Column) *exec.Bound {
	if columns == nil {
		return nil
	}
	return &exec.Bound{Build: j.build.position(columns[0]), Probe: j.probe.position(columns[1])}
}

// hintsFor returns the hints from above that hold for one side. Across an inner
// or semi join, a filter on a key holds for its counterpart too.
func (j *joinPlan) hintsFor(s, other *side, above hints) hints {
	padded := j.Kind == logical.FullJoin || j.Kind != logical.InnerJoin && s.node == j.Right
	var own hints
	if !padded {
		own = above.on(s.has)
	}
	if j.Kind != logical.InnerJoin && j.Kind != logical.SemiJoin {
		return own
	}
	return append(own, above.keysOnly().renamed(func(c *logical.Column) *logical.Column {
		if i := slices.Index(other.keys, c); i >= 0 {
			return s.keys[i]
		}
		return nil
	})...)
}

func (p *planner) lowerSide(s *side, need logical.ColSet, hints hints) logical.ColSet {
	need = need.Intersect(s.has).Union(logical.SetOf(s.keys...)).Union(s.bounds)
	in, c := p.fuse(s.node, need, hints, s.computed...)
	s.stream = p.compute(in, c, need)
	return need
}

func (p *planner) join(n *logical.Join, need logical.ColSet, above hints) stream {
	j := p.takeApart(n)
	reads := need.Union(logical.Uses(j.residual...))
	if j.test != nil {
		reads = reads.Union(logical.Uses(j.test))
	}
	if n.Merge && n.Kind == logical.InnerJoin && len(j.build.keys) > 0 && !slices.Contains(j.nullsMatch, true) {
		return p.mergeJoin(j, need, reads)
	}

	op := &exec.HashJoin{Kind: joinKinds[n.Kind][vec.Bit(n.BuildLeft)], NullAware: j.nullAware}
	held := p.lowerSide(&j.build, reads, j.hintsFor(&j.build, &j.probe, above.keysOnly()))
	j.build.stream = j.build.lean(held)
	p.end(j.build.stage, "build a join table by ["+logical.List(j.build.keys)+"]")

	hints, channels := j.hintsFor(&j.probe, &j.build, above), make([]channel, len(j.probe.keys))
	for i, key := range j.probe.keys {
		if op.Kind.NeedsMatch() && !j.nullsMatch[i] {
			hints = append(hints, hint{key, &channels[i]})
		}
	}
	p.lowerSide(&j.probe, reads, hints)
	for i, c := range channels {
		if c.id != 0 {
			op.KeyFilters = append(op.KeyFilters, exec.Hint{Column: j.build.position(j.build.keys[i]), ID: c.id})
		}
	}

	op.Build, op.BuildKeys = j.build.op, j.build.positions(j.build.keys)
	op.Probe, op.ProbeKeys = j.probe.op, j.probe.positions(j.probe.keys)
	op.AtMost, op.AtLeast = j.bound(j.atMost), j.bound(j.atLeast)
	if slices.Contains(j.nullsMatch, true) {
		op.NullsMatch = j.nullsMatch
	}
	if len(j.residual) > 0 {
		op.Residual = p.pairLoop(j, &Loop{Steps: conditions(j.residual)})
	}
	if j.test != nil {
		op.Test = p.pairLoop(j, &Loop{Steps: []Step{{n.Mark, j.test}}, Outputs: []*logical.Column{n.Mark}})
	}
	return j.giving(op, need).shown(n, j.describe(), j.build.stream)
}

// giving completes op with the columns in need, and returns the probe side's stream continued through it.
func (j *joinPlan) giving(op *exec.HashJoin, need logical.ColSet) stream {
	fromProbe, fromBuild := j.probe.among(need), j.build.among(need)
	// The matching probe column is already in the batch, where the build side's would have to be fetched.
	aliases := map[*logical.Column]*logical.Column{}
	for i, key := range j.build.keys {
		if twin := j.probe.keys[i]; op.Kind == exec.Inner && key.Type.Kind() == vec.IntKind && slices.Contains(fromBuild, key) {
			fromBuild, aliases[key] = slices.DeleteFunc(fromBuild, func(c *logical.Column) bool { return c == key }), twin
			if !slices.Contains(fromProbe, twin) {
				fromProbe = append(fromProbe, twin)
			}
		}
	}
	op.ProbeColumns, op.BuildColumns = j.probe.positions(fromProbe), j.build.positions(fromBuild)
	if exec.Inner < op.Kind && op.Kind <= exec.Single {
		op.Padding = kinds(slices.Concat(fromProbe, fromBuild))
	}
	if op.Kind == exec.Mark {
		fromBuild = []*logical.Column{j.Mark}
	}
	out := j.probe.laidOut(op, fromProbe, fromBuild)
	for key, twin := range aliases {
		out.at[key] = out.at[twin]
	}
	return out
}

func conditions(conds []*logical.Expr) []Step {
	return mapped(conds, func(e *logical.Expr) Step { return Step{Expr: e} })
}

func (j *joinPlan) notNull() logical.ColSet {
	return logical.PropsOf(j.Left).NotNull.Union(logical.PropsOf(j.Right).NotNull)
}

func (p *planner) pairLoop(j *joinPlan, loop *Loop) *exec.PairLoop {
	reads := logical.Uses(loop.Exprs()...)
	fromProbe, fromBuild := j.probe.among(reads), j.build.among(reads)
	loop.Inputs, loop.NotNull = stream{}.laidOut(nil, fromProbe, fromBuild).at, j.notNull()
	return &exec.PairLoop{Loop: p.addLoop(j.probe.stage, loop), Probe: j.probe.positions(fromProbe), Build: j.build.positions(fromBuild)}
}

func (j *joinPlan) describe() string {
	method, built := "hash", "right"
	if !j.build.bounds.Empty() {
		method = "range"
	} else if len(j.build.keys) == 0 {
		method = "nested loop"
	}
	if j.BuildLeft {
		built = "left"
	}
	plain := *j.Join
	plain.BuildLeft, plain.Merge = false, false
	return fmt.Sprintf("%s %s, %s side from stage %d", method, logical.Describe(&plain), built, j.build.stage.Number)
}

func (p *planner) mergeJoin(j *joinPlan, need, reads logical.ColSet) stream {
	left, right := &j.probe, &j.build
	for _, s := range []*side{left, right} {
		held := p.lowerSide(s, reads, nil)
		s.stream = s.lean(held)
		p.end(s.stage, "sort by ["+logical.List(s.keys)+"]")
	}
	fromLeft, fromRight := left.among(reads), right.among(reads)
	op := &exec.MergeJoin{
		Left: left.op, LeftKeys: left.positions(left.keys), LeftColumns: left.positions(fromLeft),
		Right: right.op, RightKeys: right.positions(right.keys), RightColumns: right.positions(fromRight),
	}
	out := source(op, slices.Concat(fromLeft, fromRight))
	out = out.shown(j.Join, "merge join on "+logical.And(j.Conds...).String(), left.stream, right.stream)
	return p.compute(out, chain{conditions(j.residual), j.notNull()}, need)
}
