package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// bucket is a range of keys. Rows that tie are always in the same one.
type bucket struct {
	// shared is how many leading keys its rows have in common with those of the bucket before.
	shared int
	// tied says that all its rows are equal.
	tied bool
}

// splitter is a node of a tree that sends rows to buckets. Each node looks at
// one digit, or at whether a key is NULL, and a digit that many rows have gets
// a subtree, so that neither skew nor long common prefixes unbalance the buckets.
type splitter struct {
	at     position
	byNull bool
	// spelled and prefix say how to read a text key.
	spelled bool
	prefix  string
	cuts    cuts
	// children has a splitter for each range between cuts, or nil for a bucket.
	children []*splitter
}

// planner builds splitters from a sorted sample.
type planner struct {
	sample    *vec.Batch
	keys      []Key
	perBucket int  // sample rows
	noCodes   bool // some rows have lost their dictionaries
	buckets   []bucket
}

// plan returns the splitter for a range of keys, of which rows is the sample.
// Their first bucket shares that many keys with the one before.
func (p *planner) plan(rows []int32, at position, shared int) *splitter {
	if tied := at.key == len(p.keys); tied || len(rows) <= p.perBucket {
		p.buckets = append(p.buckets, bucket{shared, tied})
		return nil
	}
	if at.depth > 0 {
		return p.planDigit(rows, at, shared)
	}
	c := newColumn(p.sample, p.keys[at.key])
	middle := c.splitNulls(rows, make([]uint64, len(rows)))
	s := &splitter{at: at, byNull: true}
	if c.nullsFirst {
		s.children = []*splitter{p.plan(rows[:middle], at.nextKey(), shared), p.planDigit(rows[middle:], at, at.key)}
	} else {
		s.children = []*splitter{p.planDigit(rows[:middle], at, shared), p.plan(rows[middle:], at.nextKey(), at.key)}
	}
	return s
}

func (p *planner) planDigit(rows []int32, at position, shared int) *splitter {
	if len(rows) == 0 {
		return p.plan(nil, at, shared)
	}
	c := newColumn(p.sample, p.keys[at.key])
	s := &splitter{at: at, spelled: c.spelled || p.noCodes && c.Kind == vec.TextKind}
	if s.spelled {
		s.prefix, _ = c.commonPrefix(rows, at.depth)
	}
	digits := make([]uint64, len(rows))
	next := s.digits(digits, &c, rows)

	var cuts []uint64
	add := func(rows []int32, at position) {
		s.children = append(s.children, p.plan(rows, at, shared))
		shared = s.at.key
	}
	for from, to, light := 0, 0, 0; from < len(rows); from = to {
		digit := digits[from]
		for to < len(rows) && digits[to] == digit {
			to++
		}
		heavy := 2*(to-from) > p.perBucket
		if heavy || light >= p.perBucket {
			add(nil, at)
			cuts, light = append(cuts, digit), 0
		}
		if !heavy {
			light += to - from
			continue
		}
		if s.spelled && byte(digit^c.flip) != continues {
			add(rows[from:to], at.nextKey())
		} else {
			add(rows[from:to], next)
		}
		if digit < math.MaxUint64 {
			cuts = append(cuts, digit+1)
		}
	}
	if len(s.children) == len(cuts) {
		add(nil, at)
	}
	s.cuts = newCuts(cuts)
	return s
}

// digits fills in the digit that s looks at, and returns the position after it.
func (s *splitter) digits(digits []uint64, c *column, rows []int32) position {
	if !s.spelled {
		return c.numberDigits(digits, rows, s.at)
	}
	c.textDigits(digits, rows, s.at.depth, s.prefix)
	return position{s.at.key, s.at.depth + len(s.prefix) + digitBytes}
}

// cuts is an ascending list of digits, with an index on their high bits that shortens the search.
type cuts struct {
	digits    []uint64 // padded, so that a search needs no test for the end
	count     int
	base      uint64
	shift     uint
	below     []uint16 // for each cell of the index, the cuts in earlier cells
	firstStep int
}

func newCuts(digits []uint64) cuts {
	c := cuts{count: len(digits), below: []uint16{0}}
	if c.count == 0 {
		return c
	}
	c.base = digits[0]
	span := digits[c.count-1] - c.base
	c.shift = uint(max(0, bits.Len64(span)-bits.Len(uint(c.count))-2))
	c.below = make([]uint16, span>>c.shift+1)
	for _, d := range digits {
		c.below[(d-c.base)>>c.shift]++
	}
	var total, fullest uint16
	for i, n := range c.below {
		c.below[i], total, fullest = total, total+n, max(fullest, n)
	}
	c.firstStep = 1 << (bits.Len16(fullest) - 1)
	c.digits = digits
	for range 2 * c.firstStep {
		c.digits = append(c.digits, math.MaxUint64)
	}
	return c
}

// rank replaces each digit with the number of cuts that it reaches, and counts the ranks.
//
//go:noinline
func (c *cuts) rank(digits []uint64, counts []uint32) {
	cuts, below, base, shift := c.digits, c.below, c.base, c.shift&63
	for i, d := range digits {
		rank := int(below[min((d-base)>>shift&uint64(-vec.Bit(d >= base)), uint64(len(below)-1))])
		for step := c.firstStep; step > 0; step >>= 1 {
			rank += step & int(-vec.Bit(cuts[rank+step-1] <= d))
		}
		rank = min(rank, c.count)
		digits[i] = uint64(rank)
		counts[rank]++
	}
}

// locate finds where each range between cuts ends among digits that ascend.
func (c *cuts) locate(digits []uint64, ends []uint32) {
	for i, cut := range c.digits[:c.count] {
		end, _ := slices.BinarySearch(digits, cut)
		ends[i] = uint32(end)
	}
	ends[c.count] = uint32(len(digits))
}

// clusterer lists the rows of a run bucket by bucket.
type clusterer struct {
	scratch
	batch *vec.Batch
	keys  []Key
	ends  []int32
}

// cluster returns the list, and where each bucket ends in it.
func (c *clusterer) cluster(b *vec.Batch, root *splitter, buckets int) (rows, ends []int32) {
	c.reset(b.Len)
	c.batch, c.ends = b, make([]int32, 0, buckets)
	c.split(root, 0, b.Len)
	return c.rows, c.ends
}

func (c *clusterer) split(s *splitter, from, to int) {
	if s == nil {
		c.ends = append(c.ends, int32(to))
		return
	}
	rows, column := c.rows[from:to], newColumn(c.batch, c.keys[s.at.key])
	if s.byNull {
		middle := from + column.splitNulls(rows, c.spare[from:to])
		c.split(s.children[0], from, middle)
		c.split(s.children[1], middle, to)
		return
	}
	ranks, ends := c.words[from:to], make([]uint32, len(s.children))
	s.digits(ranks, &column, rows)
	if slices.IsSorted(ranks) {
		s.cuts.locate(ranks, ends)
	} else {
		s.cuts.rank(ranks, ends)
		countsToStarts(ends)
		copy(rows, placeByRank(vec.Recast[int32](c.spare[from:to]), rows, ranks, ends))
	}
	start := from
	for i, child := range s.children {
		c.split(child, start, from+int(ends[i]))
		start = from + int(ends[i])
	}
}

//go:noinline
func placeByRank(dst, rows []int32, ranks []uint64, next []uint32) []int32 {
	for i, rank := range ranks[:len(rows)] {
		dst[next[rank]] = rows[i]
		next[rank]++
	}
	return dst
}
