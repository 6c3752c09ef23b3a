package optimize

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// checkPlan reports the first way in which a plan is malformed.
func checkPlan(root logical.Node, output []*logical.Column) error {
	if !logical.SetOf(output...).SubsetOf(columnsOf(root)) {
		return fmt.Errorf("the plan does not give all of %s", logical.List(output))
	}
	c := checker{definitions: map[int][]*logical.Column{}}
	return c.visit(root, logical.ColSet{})
}

type checker struct {
	defined logical.ColSet
	// definitions holds the columns of the With and Recursive nodes in scope.
	definitions map[int][]*logical.Column
}

func (c *checker) visit(n logical.Node, outer logical.ColSet) error {
	var given logical.ColSet
	for i, in := range n.Inputs() {
		scope := outer
		if _, lateral := n.(*logical.Join); lateral {
			scope = outer.Union(given)
		}
		if id, cols, defines := definition(n); defines && i == 1 {
			c.definitions[id] = cols
			defer delete(c.definitions, id)
		}
		if err := c.visit(in, scope); err != nil {
			return err
		}
		given = given.Union(columnsOf(in))
	}
	if err := errors.Join(c.checkColumns(n, given.Union(outer)), c.checkSources(n), checkTypes(n)); err != nil {
		return fmt.Errorf("in %q %w", logical.Describe(n), err)
	}
	return nil
}

// definition returns what n offers to the Shared nodes in its second input.
func definition(n logical.Node) (id int, cols []*logical.Column, ok bool) {
	switch n := n.(type) {
	case *logical.With:
		return n.ID, n.Def.Columns, true
	case *logical.Recursive:
		return n.ID, n.Columns, true
	}
	return 0, nil, false
}

func (c *checker) checkColumns(n logical.Node, visible logical.ColSet) error {
	props := logical.PropsOf(n)
	if missing := props.Uses.Minus(visible); !missing.Empty() {
		return fmt.Errorf("nothing gives the columns %v", slices.Collect(missing.IDs()))
	}
	var seen logical.ColSet
	for _, col := range props.Columns {
		if seen.Has(col) || !visible.Has(col) && c.defined.Has(col) {
			return fmt.Errorf("%s is defined twice", col)
		}
		seen.Add(col)
		c.defined.Add(col)
	}
	return nil
}

// checkSources checks the nodes that match columns by position.
func (c *checker) checkSources(n logical.Node) error {
	switch n := n.(type) {
	case *logical.Union:
		return checkBranches(n.Columns, n.Branches...)
	case *logical.Recursive:
		return checkBranches(n.Columns, n.Seed, n.Step)
	case *logical.With:
		return checkBranches(n.Def.Columns, n.Def)
	case *logical.Shared:
		cols, inScope := c.definitions[n.ID]
		if !inScope || slices.ContainsFunc(n.Indexes, func(i int) bool { return i >= len(cols) }) ||
			!sameTypes(n.Columns, pick(cols, n.Indexes)) {
			return errors.New("no definition in scope has these columns")
		}
	}
	return nil
}

func checkBranches(cols []*logical.Column, branches ...logical.Branch) error {
	for _, b := range branches {
		if !sameTypes(cols, b.Columns) || !logical.SetOf(b.Columns...).SubsetOf(columnsOf(b.Input).Union(outerOf(b.Input))) {
			return fmt.Errorf("the branch %s does not fit", b)
		}
	}
	return nil
}

func sameTypes(a, b []*logical.Column) bool {
	return slices.EqualFunc(a, b, func(a, b *logical.Column) bool { return a.Type.Equal(b.Type) })
}

func checkTypes(n logical.Node) error {
	if p, ok := n.(*logical.Project); ok {
		for _, it := range p.Items {
			if !it.Column.Type.Equal(it.Expr.Type) {
				return fmt.Errorf("%s is %s, but is given %s", it.Column, it.Column.Type, it.Expr.Type)
			}
		}
	}
	for _, e := range logical.Exprs(n) {
		if e.Any(func(e *logical.Expr) bool { return isComparison(e) && !e.Args[0].Type.Equal(e.Args[1].Type) }) {
			return fmt.Errorf("%s compares different types", e)
		}
	}
	return nil
}

// checkLowered reports anything left in a plan that cannot be executed.
func checkLowered(root logical.Node) (err error) {
	logical.Walk(root, func(n logical.Node) {
		left := !outerOf(n).Empty()
		switch n := n.(type) {
		case *logical.GroupingSets, *logical.Hint:
			left = true
		case *logical.Aggregate:
			left = left || slices.ContainsFunc(n.Calls, isDistinct)
		}
		if left {
			err = fmt.Errorf("%q is not lowered", logical.Describe(n))
		}
	})
	return err
}
