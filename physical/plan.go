// Package physical picks the operators that run a logical plan, fuses its
// per-row work into loops, and cuts it into stages. Both engines run the result.
package physical

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// Plan is a physical plan. An engine makes it runnable by supplying its Loops.
type Plan struct {
	Query *logical.Query
	Root  exec.Operator
	Loops []*Loop
	// Tables is in the order of exec.Env.Tables.
	Tables []*logical.Table
	// Stages is in the order in which they finish.
	Stages []*Stage
	// Tree shows the plan to people.
	Tree *Node

	// plain, if set, is the Root that this one was made from by adding labels or counters.
	plain exec.Operator
}

// Stage is a pipeline: rows flow from its source to its end without being stored.
type Stage struct {
	Number int
	// Steps describes what happens to a row, from the source on.
	Steps []string
	Loops []*Loop
	// Source gives the stage's rows. If it held them until another stage had ended, that one is After.
	Source exec.Operator
	After  *Stage
}

// Node is one line of a printed plan.
type Node struct {
	Label  string
	Stage  *Stage
	Inputs []*Node
	// Logical is the node whose rows this one gives.
	Logical logical.Node
	// Operator gives those rows. It is nil for a node that is fused into the loop of one above it.
	Operator exec.Operator
}

// String prints the plan as a tree, with the stage of each operator before it.
func (p *Plan) String() string { return p.Format(nil) }

// Format is String, with what note says of a node at the end of its line.
func (p *Plan) Format(note func(*Node) string) string {
	var b strings.Builder
	var visit func(n *Node, depth int)
	visit = func(n *Node, depth int) {
		line := fmt.Sprintf("%s*(%d) %s", strings.Repeat("  ", depth), n.Stage.Number, n.Label)
		if note != nil {
			line += "  " + note(n)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
		for _, in := range n.Inputs {
			visit(in, depth+1)
		}
	}
	visit(p.Tree, 0)
	return b.String()
}

// Loop says what one vec.Loop must do.
type Loop struct {
	Role Role
	// Inputs gives the position in the frame's batch of each column that may be read.
	Inputs  map[*logical.Column]int
	NotNull logical.ColSet
	// Steps are done in order for each row.
	Steps []Step
	// Outputs are stored in the frame's Out.
	Outputs []*logical.Column
	// States is set in the three loops of an aggregation.
	States *States
}

// Role is the kind of work that a loop does.
type Role uint8

// The roles.
const (
	Compute Role = iota // filter rows and compute Outputs
	Update              // filter rows and add them to States
	Merge
	Finish // compute the result of each of States' calls
)

// Step defines Column as Expr or, if Column is nil, drops the row unless Expr is true.
type Step struct {
	Column *logical.Column
	Expr   *logical.Expr
}

// States lists the aggregates whose states lie side by side for each group.
type States struct {
	Calls []logical.AggCall
	// Grouped says that there are many groups, and not just one.
	Grouped bool
}

// Filters reports whether the loop drops rows.
func (l *Loop) Filters() bool {
	for _, s := range l.Steps {
		if s.Column == nil {
			return true
		}
	}
	return false
}

// Exprs returns all that the loop evaluates.
func (l *Loop) Exprs() (exprs []*logical.Expr) {
	for _, s := range l.Steps {
		exprs = append(exprs, s.Expr)
	}
	if l.Role == Update {
		for _, c := range l.States.Calls {
			exprs = append(exprs, c.Exprs()...)
		}
	}
	return exprs
}
