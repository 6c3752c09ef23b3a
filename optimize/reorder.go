package optimize

import "github.com/sqlc-gen/sqlc-gen/logical"

// reorderJoins gives each tree of joins its cheapest order and build sides.
// It remembers its results, since other rules call it to price their alternatives.
func reorderJoins(o *optimizer, n logical.Node) logical.Node {
	if o.reordered[n] != nil {
		return o.reordered[n]
	}
	reorder := func(in logical.Node) logical.Node { return reorderJoins(o, in) }
	var result logical.Node
	if _, isProject := n.(*logical.Project); !isProject && leadsToJoin(n, logical.ColSet{}) {
		result = o.reorderRegion(regionOf(n))
	} else if result = logical.MapInputs(n, reorder); isJoin(n) {
		result = o.withBuildSide(result.(*logical.Join))
	}
	o.reordered[n], o.reordered[result] = result, result
	return result
}

func isJoin(n logical.Node) bool {
	_, ok := n.(*logical.Join)
	return ok
}

func (o *optimizer) reorderRegion(r *region) logical.Node {
	for i, n := range r.above {
		if w, ok := n.(*logical.With); ok {
			r.above[i] = logical.WithInputs(w, reorderJoins(o, w.Def.Input), w.Body)
		}
	}
	for i, rel := range r.relations {
		r.relations[i].plan = reorderJoins(o, rel.plan)
	}
	g := newJoinGraph(r, &o.estimator)
	return r.topped(logical.Where(g.build(g.problem().Best()), g.last...))
}

func (o *optimizer) withBuildSide(j *logical.Join) logical.Node {
	swapped := edited(j, func(j *logical.Join) { j.BuildLeft = !j.BuildLeft })
	if canBuildLeft(j.Kind) && o.estimator.of(swapped).cost.Total() < o.estimator.of(j).cost.Total() {
		return swapped
	}
	return j
}

// margin is the share of the current plan's cost that another must beat, estimates being what they are.
const margin = 0.85

// cost returns the time that n takes once its joins are in order.
func (o *optimizer) cost(n logical.Node) float64 {
	return o.estimator.of(reorderJoins(o, n)).cost.Total()
}

// queryCost is cost for a plan of the whole query.
func (o *optimizer) queryCost(root logical.Node) float64 {
	o.estimator.study(root, o.output)
	return o.cost(root)
}

// cheapest returns the plan that costs least, or the current one unless another is clearly better.
func (o *optimizer) cheapest(current logical.Node, others ...logical.Node) logical.Node {
	if len(others) == 0 {
		return current
	}
	least := o.cost(current) * margin
	for _, other := range others {
		if c := o.cost(other); c < least {
			current, least = other, c
		}
	}
	return current
}
