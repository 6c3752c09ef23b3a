package optimize

import "slices"

// batches is the whole optimizer, in order.
var batches = []batch{
	once(
		&rule{"LowerGroupingSets", required, bottomUp, on(lowerGroupingSets)},
	),
	// A subquery is unnested only once the filters around it have sunk as far
	// as they can, so that it runs for no more outer rows than it must.
	toFixedPoint(normalize, []*rule{
		{"UnnestSubqueries", required, atRest, unnestSubqueries},
	}),
	once(
		&rule{"RewriteDistinctAggregates", required, bottomUp, on(rewriteDistinctAggregates)},
		&rule{"CountValuesFirst", heuristic, bottomUp, on(countValuesFirst)},
		&rule{"AggregateFromStatistics", heuristic, bottomUp, over(aggregateFromStatistics)},
	),
	toFixedPoint(normalize),
	// These add conditions that others imply, and would add them again in every round.
	once(
		&rule{"PushPredicateIntoCTE", heuristic, bottomUp, on(pushPredicateIntoCTE)},
	),
	toFixedPoint(normalize),
	once(
		&rule{"InferFiltersFromOr", heuristic, bottomUp, on(inferFiltersFromOr)},
		&rule{"InferFiltersFromConstraints", heuristic, atRoot, inferFiltersFromConstraints},
	),
	toFixedPoint(normalize),
	once(
		&rule{"WindowToJoin", costBased, bottomUp, on(windowToJoin)},
		&rule{"SummarizeExists", costBased, bottomUp, on(summarizeExists)},
		&rule{"PushAggregateThroughJoin", costBased, bottomUp, on(pushAggregateThroughJoin)},
	),
	toFixedPoint(normalize),
	once(
		&rule{"InlineCTEByCost", costBased, atRoot, inlineCTEsByCost},
		&rule{"MergeAggregates", costBased, atRoot, mergeAggregates},
	),
	toFixedPoint(normalize),
	once(
		&rule{"ReorderJoins", costBased, atRoot, reorderJoins},
		&rule{"ComputeBeforeJoin", costBased, bottomUp, computeBeforeJoin},
		// Filters pass only through keys, so those are given up last.
		&rule{"DemoteGroupKeys", heuristic, bottomUp, on(demoteGroupKeys)},
		&rule{"ColumnPruning", heuristic, atRoot, pruneColumns},
		&rule{"ResolveHints", required, topDown, resolveHints},
		&rule{"TabulateTextFunctions", costBased, bottomUp, tabulateTextFunctions},
	),
}

// normalize holds the rules that are always worth applying.
var normalize = []*rule{
	{"InlineCTE", heuristic, atRoot, inlineCTEs},
	{"ColumnPruning", heuristic, atRoot, pruneColumns},
	{"RemoveRedundantAliases", heuristic, atRoot, removeAliases},
	{"CollapseProject", heuristic, bottomUp, over(collapseProject)},

	{"ConstantFolding", heuristic, bottomUp, onExprs(foldConstant)},
	{"NullPropagation", heuristic, bottomUp, onExprs(propagateNull)},
	{"SimplifyConditionals", heuristic, bottomUp, onExprs(simplifyConditional)},
	{"SimplifyComparisons", heuristic, bottomUp, onExprs(simplifyComparison)},
	{"UnwrapCastInComparison", heuristic, bottomUp, onExprs(unwrapCast)},
	{"BooleanSimplification", heuristic, bottomUp, onExprs(simplifyBoolean)},
	{"FactorOr", heuristic, bottomUp, onExprs(factorOr)},
	{"OrToIn", heuristic, bottomUp, onExprs(orToIn)},
	{"PruneFilters", heuristic, bottomUp, pruneFilters},
	{"SimplifyAggregates", heuristic, bottomUp, on(simplifyAggregate)},
	{"RemoveRedundantAggregates", heuristic, bottomUp, on(removeRedundantAggregate)},

	{"CombineFilters", heuristic, bottomUp, over(combineFilters)},
	{"PushPredicateThroughProject", heuristic, topDown, over(pushThroughProject)},
	{"PushPredicateThroughJoin", heuristic, topDown, pushThroughJoin},
	{"PushPredicateThroughAggregate", heuristic, topDown, over(pushThroughAggregate)},
	{"PushPredicateThroughWindow", heuristic, topDown, over(pushThroughWindow)},
	{"PushPredicateThroughUnion", heuristic, topDown, over(pushThroughUnion)},
	{"PushPredicateThroughOthers", heuristic, topDown, on(pushThroughOthers)},

	{"MarkToSemiJoin", heuristic, bottomUp, over(markToSemiJoin)},
	{"LeftToAntiJoin", heuristic, bottomUp, over(leftToAntiJoin)},
	{"SimplifySingleJoin", heuristic, bottomUp, on(simplifySingleJoin)},
	{"SimplifyExists", heuristic, bottomUp, on(simplifyExists)},
	{"EliminateOuterJoin", heuristic, atRoot, eliminateOuterJoins},

	{"PropagateEmptyRelation", heuristic, bottomUp, propagateEmpty},
	{"CombineUnions", heuristic, bottomUp, on(combineUnions)},
	{"PushLimitThroughProject", heuristic, topDown, over(pushLimitThroughProject)},
	{"DeferProjection", heuristic, topDown, over(deferProjection)},
	{"CombineLimits", heuristic, bottomUp, over(combineLimits)},
	{"EliminateSorts", heuristic, topDown, eliminateSorts},
	{"InferWindowTop", heuristic, bottomUp, over(inferWindowTop)},
}

func once(rules ...*rule) batch { return batch{rules: rules} }

func toFixedPoint(rules ...[]*rule) batch {
	return batch{fixedPoint: true, rules: slices.Concat(rules...)}
}
