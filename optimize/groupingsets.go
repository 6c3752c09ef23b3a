package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// lowerGroupingSets makes a union with an aggregation for each set. If the calls
// allow it, each set is computed from the smallest one that includes it, and
// only the finest from the input. A set without keys has a row even for no input.
func lowerGroupingSets(o *optimizer, g *logical.GroupingSets) logical.Node {
	rollsUp := all(g.Calls, canRollUp)
	sources := []*grouping{{plan: g.Input, keys: g.Keys}}
	if rollsUp {
		sources[0] = o.regroup(g, sources[0], positions(len(g.Keys)))
	}
	finest := sources[0]
	finest.sharing = o.share("groups", finest.plan)

	union := &logical.Union{Columns: logical.PropsOf(g).Columns, Branches: make([]logical.Branch, len(g.Sets))}
	bySize := positions(len(g.Sets))
	slices.SortStableFunc(bySize, func(a, b int) int { return len(g.Sets[b]) - len(g.Sets[a]) })
	for _, number := range bySize {
		set := distinct(g.Sets[number])
		source := finest
		for _, s := range sources {
			if s.includes(set) {
				source = s
			}
		}
		result := source.read()
		if !rollsUp || len(set) < len(source.set) {
			result = o.regroup(g, result, set)
			if rollsUp && len(sources) < maxSharedGroupings {
				// It is inlined again if no smaller set reads it.
				result.sharing = o.share("groups", result.plan)
				sources, result = append(sources, result), result.read()
			}
		}
		union.Branches[number] = o.groupingBranch(g, result, number)
	}
	var plan logical.Node = union
	for _, s := range slices.Backward(sources) {
		plan = s.sharing.around(plan)
	}
	return plan
}

// maxSharedGroupings bounds the depth of the plan for a large CUBE.
const maxSharedGroupings = 64

// grouping is the input of a GroupingSets, or its aggregation by one set.
type grouping struct {
	plan logical.Node
	set  []int
	// keys holds the plan's column for each of the node's keys that it has.
	keys []*logical.Column
	// results are those of the calls, once aggregated. Until then, inputs renames what the calls read.
	results    []*logical.Column
	aggregated bool
	inputs     renaming
	sharing    *sharing
}

func (s *grouping) includes(set []int) bool {
	return all(set, func(key int) bool { return s.keys[key] != nil })
}

func (s *grouping) read() *grouping {
	reader, to := s.sharing.read()
	return &grouping{
		plan: reader, set: s.set, aggregated: s.aggregated, inputs: to,
		keys: mapped(s.keys, to.column), results: mapped(s.results, to.column),
	}
}

// regroup aggregates source by a set of its keys.
func (o *optimizer) regroup(g *logical.GroupingSets, source *grouping, set []int) *grouping {
	calls := mapped(g.Calls, o.twinCall)
	for i, c := range calls {
		if calls[i] = source.inputs.call(c); source.aggregated {
			calls[i] = rolledUp(c, source.results[i])
		}
	}
	keys := make([]*logical.Column, len(g.Keys))
	for _, key := range set {
		keys[key] = source.keys[key]
	}
	return &grouping{
		plan: &logical.Aggregate{Input: source.plan, Keys: distinct(pick(keys, set)), Calls: calls},
		set:  set, keys: keys, results: mapped(calls, callColumn), aggregated: true,
	}
}

// groupingBranch gives a set's rows in the shape of g's.
func (o *optimizer) groupingBranch(g *logical.GroupingSets, s *grouping, number int) logical.Branch {
	constants := computer{ids: o.ids}
	cols := slices.Clone(s.keys)
	for i, c := range g.Grouped {
		if cols[i] == nil {
			cols[i] = constants.column(c.Name, logical.Null(c.Type))
		}
	}
	cols = slices.Concat(cols, []*logical.Column{constants.column(g.SetNumber.Name, logical.BigInt(int64(number)))}, s.results)
	return logical.Branch{Input: logical.Extend(s.plan, constants.items...), Columns: cols}
}

// positions returns 0, 1, ..., n-1.
func positions(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}
