package optimize

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// dependencies says which columns determine which in a plan's rows, where NULL
// counts as equal to NULL. They are proven, never estimated. They may name
// columns from within the plan that it no longer gives.
type dependencies struct {
	rules []dependency
	// identity, if identified, is a set of columns in which no two rows agree.
	identity   logical.ColSet
	identified bool
}

// dependency says that rows that agree in from also agree in to.
type dependency struct{ from, to logical.ColSet }

// closure returns all the columns that cols determine.
func (d dependencies) closure(cols logical.ColSet) logical.ColSet {
	for grew := true; grew; {
		grew = false
		for _, r := range d.rules {
			if r.from.SubsetOf(cols) && !r.to.SubsetOf(cols) {
				cols, grew = cols.Union(r.to), true
			}
		}
	}
	return cols
}

// isKey reports whether no two rows agree in cols.
func (d dependencies) isKey(cols logical.ColSet) bool {
	return d.identified && d.identity.SubsetOf(d.closure(cols))
}

func (d *dependencies) add(from, to logical.ColSet) { d.rules = append(d.rules, dependency{from, to}) }

func (d *dependencies) addKey(key, all logical.ColSet) {
	d.identity, d.identified = key, true
	d.add(key, all)
}

// addEqualities records that a column which conds equate with an expression depends on that.
func (d *dependencies) addEqualities(conds []*logical.Expr) {
	for _, c := range filtered(conds, isEquality) {
		for i, side := range c.Args {
			if col := side.Bare().Column; col != nil {
				d.addDefinition(col, c.Args[1-i])
			}
		}
	}
}

func (d *dependencies) addDefinition(col *logical.Column, e *logical.Expr) {
	if !e.IsVolatile() {
		d.add(logical.Uses(e), logical.SetOf(col))
	}
}

func dependenciesOf(n logical.Node) (d dependencies) {
	switch n := n.(type) {
	case *logical.Scan:
		for i, c := range n.Columns {
			if columnStats(n, i).Unique {
				d.addKey(logical.SetOf(c), columnsOf(n))
			}
		}
	case *logical.Series:
		d.addKey(columnsOf(n), columnsOf(n))
	case *logical.Values:
		if len(n.Rows) <= 1 {
			d.addKey(logical.ColSet{}, columnsOf(n))
		}
	case *logical.Filter:
		d = dependenciesOf(n.Input)
		d.addEqualities(n.Conds)
	case *logical.Project:
		d = dependenciesOf(n.Input)
		for _, it := range n.Items {
			if !it.Passes() {
				d.addEqualities([]*logical.Expr{logical.Compare(logical.OpSame, logical.Ref(it.Column), it.Expr)})
			}
		}
	case *logical.Aggregate:
		d = dependenciesOf(n.Input)
		d.addKey(logical.SetOf(n.Keys...), columnsOf(n))
	case *logical.Limit:
		if d = dependenciesOf(n.Input); constantCount(n.Count) == 1 {
			d.addKey(logical.ColSet{}, columnsOf(n))
		}
	case *logical.Sort, *logical.Window, *logical.Hint:
		d = dependenciesOf(n.Inputs()[0])
	case *logical.With:
		d = dependenciesOf(n.Body)
	case *logical.Join:
		d = joinDependencies(n)
	}
	return d
}

func joinDependencies(j *logical.Join) (d dependencies) {
	if j.Kind == logical.FullJoin {
		return d
	}
	if d = dependenciesOf(j.Left); !j.Kind.GivesRight() {
		return d
	}
	if isDependent(j) || anyVolatile(j.Conds) {
		d.identified = d.identified && j.Kind == logical.SingleJoin
		return d
	}
	right := dependenciesOf(j.Right)
	right.addEqualities(j.Conds)
	// What holds in matches holds for padded rows only once it is settled whether there is a match.
	var settling logical.ColSet
	if j.Kind != logical.InnerJoin {
		settling = logical.Uses(j.Conds...).Minus(columnsOf(j.Right))
	}
	for _, r := range right.rules {
		d.add(r.from.Union(settling), r.to)
	}
	if j.Kind != logical.SingleJoin {
		d.identity, d.identified = d.identity.Union(right.identity), d.identified && right.identified
	}
	return d
}

// matchesAtMostOne reports whether no left row of a join can have two matches.
func matchesAtMostOne(j *logical.Join) bool {
	d := dependenciesOf(j.Right)
	d.addEqualities(j.Conds)
	return d.isKey(columnsOf(j.Left))
}

// tableStats returns what is known of a scan's table, or nil.
func tableStats(s *logical.Scan) *vec.Stats {
	if s.Table.Stats == nil {
		return nil
	}
	return s.Table.Stats()
}

// columnStats returns what is known of a scan's column i.
func columnStats(s *logical.Scan, i int) vec.ColumnStats {
	if stats := tableStats(s); stats != nil && len(stats.Columns) > 0 {
		return stats.Columns[s.Indexes[i]]
	}
	return vec.ColumnStats{}
}
