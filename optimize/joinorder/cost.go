package joinorder

import "math"

// Cost is a time in nanoseconds, in two parts.
type Cost struct {
	// Flow is spent on the rows that stream to the consumer. A join above sends its
	// keys down to the scans, which saves this part for the rows that have no match.
	Flow float64
	// Fixed is spent whatever the consumer does.
	Fixed float64
}

// Total is the whole cost.
func (c Cost) Total() float64 { return c.Flow + c.Fixed }

// Settled returns c as a cost that no consumer can lessen.
func (c Cost) Settled() Cost { return Cost{Fixed: c.Total()} }

// Input is what a join knows of one side.
type Input struct {
	Cost
	Rows float64
	// Width is the weight of the columns carried, an integer being 1.
	Width float64
}

// Step describes one join.
type Step struct {
	// Pairs counts the pairs of rows with equal keys, and Rows those of the result.
	Pairs, Rows float64
	// Keyed is false for a nested loop.
	Keyed bool
	// Passing is the share of the probe rows that pass the filters on the build side's keys. Each
	// tests one column, so more may pass than match. It is 1 where rows without a match are kept.
	Passing float64
}

// The times for one row.
const (
	buildRow    = 10
	buildColumn = 2
	probeRow    = 2
	testKey     = 0.5 // against the filter, in a scan
	testPair    = 1.5
	giveColumn  = 0.7
)

// MissPenalty is what a lookup pays for a table of so many rows not fitting the caches.
func MissPenalty(rows float64) float64 {
	const cachedRows, perDoubling = 30_000, 1.5
	return perDoubling * math.Log2(1+rows/cachedRows)
}

// Join returns the cost of a join and its inputs.
func (s Step) Join(probe, build Input) Cost {
	penalty := MissPenalty(build.Rows)
	cost := Cost{Fixed: probe.Fixed + build.Total() + build.Rows*(buildRow+penalty+buildColumn*build.Width)}
	if cost.Flow = probe.Flow + probe.Rows*build.Rows*testPair; s.Keyed {
		unfiltered := probe.Flow + probe.Rows*(probeRow+penalty)
		cost.Flow = min(unfiltered, unfiltered*max(s.Passing, s.Pairs/probe.Rows)+probe.Rows*testKey)
	}
	cost.Flow += s.Pairs*testPair + s.Rows*giveColumn*(probe.Width+build.Width)
	return cost
}
