// Package optimize rewrites a bound query into one that can be executed, and
// that is as cheap as it can make it.
//
// A rule is a function from a node to an equivalent one, which returns the node
// itself when it does not apply. Nodes refer to columns by identity, so a
// replacement may give its columns in another order, and may give more of them.
// The table in rules.go puts the rules in batches, which run in turn.
//
// No rule makes a query fail that would have succeeded; guard.go says which
// expressions are held in place for that reason.
package optimize

import (
	"context"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// Options choose and observe the rules. The zero value runs them all.
type Options struct {
	// RequiredOnly runs just the rules without which a plan cannot be executed.
	RequiredOnly bool
	// NoCostModel leaves out the rules that consult estimates, so joins keep their written order.
	NoCostModel bool
	// Trace is called with the whole plan each time that a rule has changed it.
	Trace func(rule string, before, after logical.Node)
	// Check validates the plan after each change, and that each batch comes to rest.
	Check bool
}

// Optimize returns an equivalent query without outer references, grouping sets,
// hints or DISTINCT aggregates. Its output columns are those of q.
func Optimize(ctx context.Context, q *logical.Query, options Options) (*logical.Query, error) {
	ids := *q.IDs
	result := *q
	result.IDs = &ids
	o := &optimizer{Options: options, ctx: ctx, ids: &ids, output: q.Output, settled: map[visit]bool{}, reordered: map[logical.Node]logical.Node{}}
	if err := o.check("binding", q.Root); err != nil {
		return nil, err
	}
	for _, b := range batches {
		var err error
		if result.Root, err = o.run(b, result.Root); err != nil {
			return nil, err
		}
	}
	if options.Check {
		if err := checkLowered(result.Root); err != nil {
			return nil, fmt.Errorf("internal error: after optimizing, %w", err)
		}
	}
	return &result, nil
}

// optimizer is what the rules of one query share.
type optimizer struct {
	Options
	ctx    context.Context
	ids    *logical.IDs
	output []*logical.Column
	// settled remembers the subtrees in which a rule found nothing to do.
	settled   map[visit]bool
	estimator Estimator
	// reordered remembers the best order found for each plan.
	reordered map[logical.Node]logical.Node
}

type visit struct {
	rule *rule
	node logical.Node
}

type batch struct {
	// fixedPoint repeats the rules until none applies. Otherwise each runs once.
	fixedPoint bool
	rules      []*rule
}

type rule struct {
	name  string
	role  role
	order order
	apply func(*optimizer, logical.Node) logical.Node
}

// role says which Options leave a rule out.
type role uint8

const (
	required role = iota
	heuristic
	costBased
)

// order says to which nodes a rule is applied.
type order uint8

const (
	bottomUp order = iota
	topDown
	atRoot // the rule finds its own way down
	atRest // as atRoot, but only in a round in which no rule before it has applied
)

// maxRounds is far more than the deepest query that parses needs.
const maxRounds = 10000

func (o *optimizer) run(b batch, plan logical.Node) (logical.Node, error) {
	var last string
	for range maxRounds {
		start := plan
		for _, r := range b.rules {
			if o.RequiredOnly && r.role != required || o.NoCostModel && r.role == costBased || r.order == atRest && plan != start {
				continue
			}
			if r.role == costBased {
				o.estimator.study(plan, o.output)
			}
			before := plan
			plan = o.transform(r, plan)
			if err := o.ctx.Err(); err != nil {
				return before, err
			}
			if plan == before {
				continue
			}
			if last = r.name; o.Trace != nil {
				o.Trace(r.name, before, plan)
			}
			if err := o.check(r.name, plan); err != nil {
				return nil, err
			}
		}
		if plan == start || !b.fixedPoint {
			return plan, nil
		}
	}
	if o.Check {
		return nil, fmt.Errorf("internal error: %s does not come to rest", last)
	}
	return plan, nil
}

// normalized returns a candidate for the whole plan with the normalizing rules applied, unobserved.
func (o *optimizer) normalized(plan logical.Node) logical.Node {
	quiet := *o
	quiet.Options = Options{}
	plan, _ = quiet.run(toFixedPoint(normalize), plan) // the caller too will see that it is cancelled
	return plan
}

func (o *optimizer) transform(r *rule, n logical.Node) (result logical.Node) {
	if o.settled[visit{r, n}] || o.ctx.Err() != nil {
		return n
	}
	descend := func(in logical.Node) logical.Node { return o.transform(r, in) }
	switch r.order {
	case bottomUp:
		result = r.apply(o, logical.MapInputs(n, descend))
	case topDown:
		result = logical.MapInputs(r.apply(o, n), descend)
	case atRoot, atRest:
		result = r.apply(o, n)
	}
	if result == n {
		o.settled[visit{r, n}] = true
	}
	return result
}

func (o *optimizer) check(step string, plan logical.Node) error {
	if !o.Check {
		return nil
	}
	if err := checkPlan(plan, o.output); err != nil {
		return fmt.Errorf("internal error: after %s, %w\n%s", step, err, logical.FormatNode(plan, nil))
	}
	return nil
}

// on makes a rule of a function for one kind of node.
func on[N logical.Node](rewrite func(*optimizer, N) logical.Node) func(*optimizer, logical.Node) logical.Node {
	return func(o *optimizer, n logical.Node) logical.Node {
		if n, ok := n.(N); ok {
			return rewrite(o, n)
		}
		return n
	}
}

// over makes a rule of a function for one kind of node, of one input, directly over another.
func over[N, In logical.Node](rewrite func(*optimizer, N, In) logical.Node) func(*optimizer, logical.Node) logical.Node {
	return on(func(o *optimizer, n N) logical.Node {
		if in, ok := n.Inputs()[0].(In); ok {
			return rewrite(o, n, in)
		}
		return n
	})
}

// onExprs makes a rule of a function for expressions, which it applies from the
// leaves up, along with the input columns that hold no NULL.
func onExprs(rewrite func(*logical.Expr, logical.ColSet) *logical.Expr) func(*optimizer, logical.Node) logical.Node {
	return func(_ *optimizer, n logical.Node) logical.Node {
		notNull := inputsNotNull(n)
		return logical.MapExprs(n, func(e *logical.Expr) *logical.Expr {
			return e.Transform(func(e *logical.Expr) *logical.Expr { return rewrite(e, notNull) })
		})
	}
}
