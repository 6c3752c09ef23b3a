package ast

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

func (b *builder) from(c grammar.IFromContext) Table {
	if c == nil {
		return nil
	}
	items := c.AllJoined()
	defer b.ascend(b.descend(c, len(items)))
	table := b.joined(items[0])
	for _, item := range items[1:] {
		table = &Join{Loc: Loc{table.Pos()}.through(b.loc(item)), Left: table, Right: b.joined(item)}
	}
	return table
}

func (b *builder) joined(c grammar.IJoinedContext) Table {
	joins := c.AllJoin()
	defer b.ascend(b.descend(c, len(joins)))
	table := b.table(c.Table())
	for _, join := range joins {
		table = pick(join.VIEW() != nil, b.lateralView, b.join)(table, join)
	}
	return table
}

func (b *builder) join(left Table, c grammar.IJoinContext) *Join {
	j := &Join{b.loc(c), joinKind(c), left, b.table(c.Table()), b.expr(c.Expr()), b.names(c.Names()), c.NATURAL() != nil}
	switch conditioned := j.On != nil || j.Using != nil; {
	case conditioned && j.Natural:
		b.fail(j.Loc, "syntax error: a NATURAL join takes no ON or USING")
	case !conditioned && !j.Natural && j.Kind != InnerJoin:
		b.fail(j.Loc, "syntax error: this join needs ON or USING")
	}
	return j
}

func joinKind(c grammar.IJoinContext) JoinKind {
	switch {
	case c.SEMI() != nil:
		return SemiJoin
	case c.ANTI() != nil:
		return AntiJoin
	case c.LEFT() != nil:
		return LeftJoin
	case c.RIGHT() != nil:
		return RightJoin
	case c.FULL() != nil:
		return FullJoin
	}
	return InnerJoin
}

func (b *builder) lateralView(left Table, c grammar.IJoinContext) *Join {
	at, function := b.loc(c), b.tableCall(c.Call())
	view := &Aliased{at, function, function.Call.Name, each(c.AllName(), b.name)}
	if view.Columns[0].Span.Start < b.tokenLoc(c.AS().GetSymbol()).Span.Start {
		view.Name, view.Columns = view.Columns[0], view.Columns[1:]
	}
	return &Join{Loc: at, Kind: pick(c.OUTER() != nil, LeftJoin, InnerJoin), Left: left, Right: view}
}

func (b *builder) table(c grammar.ITableContext) Table {
	table := b.bareTable(c)
	if alias := c.Alias(); alias != nil {
		table = &Aliased{b.loc(c), table, b.name(alias.Name()), b.names(alias.Names())}
	}
	if c.TableSample() != nil {
		table = b.sample(table, c.TableSample().Sample())
	}
	return table
}

func (b *builder) bareTable(c grammar.ITableContext) Table {
	switch at := b.loc(c); {
	case c.Source() != nil:
		return b.tableSource(c.Source())
	case c.Subquery() != nil:
		return &TableQuery{at, b.query(c.Subquery().Query()), c.LATERAL() != nil}
	case c.Values() != nil:
		return &TableQuery{Loc: at, Query: &Query{Loc: at, Body: b.values(c.Values())}}
	case c.Call() != nil:
		function := b.tableCall(c.Call())
		function.Ordinality = c.ORDINALITY() != nil
		return function
	}
	return b.joined(c.Joined())
}

func (b *builder) tableSource(c grammar.ISourceContext) Table {
	if c.Path() == nil {
		return &TableFile{b.loc(c), b.unquote(c.GetStart())}
	}
	parts := b.path(c.Path()).Parts
	if len(parts) > 1 {
		b.fail(b.loc(c), "a table name with a schema is not supported; a file's path takes single quotes")
	}
	return &TableName{b.loc(c), parts[0]}
}

// tableCall reads an argument such as header = true as a named one.
func (b *builder) tableCall(c grammar.ICallContext) *TableCall {
	f := b.call(c)
	if f.Distinct || f.OrderBy != nil || f.IgnoreNulls {
		b.fail(f.Loc, "syntax error: a table function takes only arguments")
	}
	f.Args = slices.DeleteFunc(f.Args, func(arg Expr) bool {
		if equation, ok := arg.(*Binary); ok && equation.Op == Eq {
			if name, ok := equation.Left.(*Column); ok && len(name.Parts) == 1 {
				f.Named = append(f.Named, Option{name.Parts[0], equation.Right})
				return true
			}
		}
		return false
	})
	return &TableCall{Loc: f.Loc, Call: f}
}

// sampleMethods all get a sample of single rows, which each of them allows.
var sampleMethods = []string{"", "bernoulli", "system", "reservoir"}

func (b *builder) sample(table Table, c grammar.ISampleContext) Table {
	if method := b.name(c.GetMethod()).lower(); !slices.Contains(sampleMethods, method.Name) {
		b.fail(method.Loc, "unknown sampling method %q; use bernoulli, system or reservoir", method.Name)
	}
	size := c.SampleSize()
	s := &Sampled{Loc: b.loc(c), Table: table, Percent: size.PERCENT() != nil || size.PERCENT_SIGN() != nil}
	if size.Parameter() != nil {
		s.Size = b.parameter(size.Parameter())
	} else {
		s.Size = b.literal(size.GetStart())
	}
	if c.GetSeed() != nil {
		s.Seed = b.literal(c.GetSeed().GetStart())
	}
	return s
}
