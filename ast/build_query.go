package ast

import (
	"regexp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

// query builds a query, or nil from an absent one.
func (b *builder) query(c grammar.IQueryContext) *Query {
	if c == nil {
		return nil
	}
	q := &Query{
		Loc:       b.loc(c),
		With:      each(c.AllCte(), b.cte),
		Recursive: c.RECURSIVE() != nil,
		Body:      b.setOperations(c),
		OrderBy:   b.orderBy(c.OrderBy()),
	}
	if limit := c.Limit(); limit != nil && limit.ALL() == nil {
		q.Limit = b.exprOr(limit.Expr(), b.loc(limit), "1")
	}
	if c.Offset() != nil {
		q.Offset = b.expr(c.Offset().Expr())
	}
	return q
}

// selectAll is SELECT * FROM table.
func selectAll(table Table) *Query {
	at := Loc{table.Pos()}
	return &Query{Loc: at, Body: &Select{Loc: at, Items: []SelectItem{{Expr: &Star{Loc: at}}}, From: table}}
}

func (b *builder) cte(c grammar.ICteContext) CTE {
	not := c.NOT() != nil
	return CTE{b.name(c.Name()), b.names(c.Names()), b.query(c.Nested().Query()), c.MATERIALIZED() != nil && !not, not}
}

func (b *builder) setOperations(c grammar.IQueryContext) QueryBody {
	operands := c.AllIntersection()
	var chain []*SetOp
	for _, operator := range c.AllSetOperator() {
		op := &SetOp{Kind: pick(operator.UNION() != nil, Union, Except), All: operator.ALL() != nil, ByName: operator.BY() != nil}
		if op.ByName && (op.Kind != Union || b.spelling(operator.GetStop()) != "name") {
			b.fail(b.loc(operator), "syntax error: only UNION takes BY, and only BY NAME")
		}
		if n := len(chain); n > 0 && op.Kind == Union && chain[n-1].Kind == Union && chain[n-1].All == op.All && chain[n-1].ByName == op.ByName {
			op = chain[n-1]
		}
		chain = append(chain, op)
	}
	defer b.ascend(b.descend(c, 1+len(slices.Compact(slices.Clone(chain)))))
	body := b.intersection(operands[0])
	for i, op := range chain {
		if op.Inputs == nil {
			op.Loc, op.Inputs = Loc{body.Pos()}, []QueryBody{body}
		}
		right := b.intersection(operands[i+1])
		op.Loc, op.Inputs, body = op.through(right), append(op.Inputs, right), op
	}
	return body
}

func (b *builder) intersection(c grammar.IIntersectionContext) QueryBody {
	operators := c.AllIntersectOperator()
	defer b.ascend(b.descend(c, len(operators)))
	operands := each(c.AllQueryBody(), b.queryBody)
	body := operands[0]
	for i, right := range operands[1:] {
		body = &SetOp{Loc: Loc{body.Pos()}.through(right), Kind: Intersect, All: operators[i].ALL() != nil, Inputs: []QueryBody{body, right}}
	}
	return body
}

func (b *builder) queryBody(c grammar.IQueryBodyContext) QueryBody {
	switch {
	case c.Values() != nil:
		return b.values(c.Values())
	case c.Nested() != nil:
		return b.query(c.Nested().Query())
	}
	return b.selectBlock(c.SelectBlock())
}

func (b *builder) values(c grammar.IValuesContext) *Values {
	v := &Values{Loc: b.loc(c)}
	for i, row := range c.AllRow() {
		v.Rows = append(v.Rows, b.exprs(row.Exprs()))
		if got, want := len(v.Rows[i]), len(v.Rows[0]); got != want {
			b.fail(b.loc(row), "rows of VALUES differ in length: this one has %d and the first has %d", got, want)
		}
	}
	return v
}

func (b *builder) orderBy(c grammar.IOrderByContext) []OrderItem {
	if c == nil {
		return nil
	}
	items := each(c.AllOrderItem(), b.orderItem)
	if len(items) > 1 && slices.ContainsFunc(items, func(item OrderItem) bool { return item.Expr == nil }) {
		b.fail(b.loc(c), "ORDER BY ALL takes no other keys")
	}
	return items
}

// keyedOrderBy builds the ordering of a window or an aggregate, where ALL has no meaning.
func (b *builder) keyedOrderBy(c grammar.IOrderByContext) []OrderItem {
	items := b.orderBy(c)
	if len(items) == 1 && items[0].Expr == nil {
		b.fail(b.loc(c), "only a query can be ordered by ALL")
	}
	return items
}

func (b *builder) orderItem(c grammar.IOrderItemContext) OrderItem {
	return OrderItem{b.expr(c.Expr()), c.DESC() != nil, c.FIRST() != nil}
}

func (b *builder) selectBlock(c grammar.ISelectBlockContext) *Select {
	s := &Select{
		Loc:     b.loc(c),
		From:    b.from(c.From()),
		Where:   b.expr(c.GetWhere()),
		GroupBy: b.groupBy(c.GroupBy()),
		Having:  b.expr(c.GetHaving()),
		Qualify: b.expr(c.GetQualify()),
	}
	if c.SelectClause() != nil {
		b.selectClause(s, c.SelectClause())
	} else {
		s.Items = []SelectItem{{Expr: &Star{Loc: b.loc(c.From())}}}
	}
	for _, w := range c.AllNamedWindow() {
		s.Windows = append(s.Windows, NamedWindow{b.name(w.Name()), b.window(w.Window())})
	}
	if c.Sample() != nil {
		if s.From == nil {
			b.fail(b.loc(c.Sample()), "USING SAMPLE needs a FROM clause")
		}
		s.From = b.sample(s.From, c.Sample())
	}
	return s
}

func (b *builder) selectClause(s *Select, c grammar.ISelectClauseContext) {
	s.Items = each(c.AllSelectItem(), b.selectItem)
	if c.HINT() != nil {
		s.Hints = hints(b.tokenLoc(c.HINT().GetSymbol()))
	}
	if c.ON() != nil {
		s.DistinctOn = b.exprs(c.Row().Exprs())
	} else {
		s.Distinct = c.DISTINCT() != nil
	}
}

var (
	hintPattern = regexp.MustCompile(`(\w+)\s*(?:\(([^)]*)\))?`)
	hintTable   = regexp.MustCompile(`[\pL\pN_]+`)
)

func hints(comment Loc) []Hint {
	return each(hintPattern.FindAllStringSubmatchIndex(comment.Span.Text(), -1), func(groups []int) Hint {
		tables := comment.word(groups[4:])
		return Hint{comment.word(groups[2:]).lower(), each(hintTable.FindAllStringIndex(tables.Name, -1), tables.word)}
	})
}

func (b *builder) selectItem(c grammar.ISelectItemContext) SelectItem {
	star := c.Star()
	if star == nil {
		return b.aliasedExpr(c.AliasedExpr())
	}
	e := &Star{b.loc(star), b.name(star.Name()), each(star.AllPath(), b.path), each(star.AllAliasedExpr(), b.aliasedExpr)}
	for _, item := range e.Replace {
		if item.Alias.Name == "" {
			b.fail(Loc{item.Expr.Pos()}, "REPLACE needs AS and the name of the column to replace")
		}
	}
	return SelectItem{Expr: e}
}

func (b *builder) path(c grammar.IPathContext) *Column {
	return &Column{b.loc(c), each(c.AllName(), b.name)}
}

func (b *builder) aliasedExpr(c grammar.IAliasedExprContext) SelectItem {
	return SelectItem{b.expr(c.Expr()), b.ident(pick[rule](c.AS() != nil, c.Key(), c.Name()))}
}
