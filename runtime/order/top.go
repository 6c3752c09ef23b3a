package order

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Top says which rows of a set are needed: the first of each partition.
type Top struct {
	Rows int
	// Partition is the number of leading keys that make a partition.
	Partition int
	// WithTies asks also for the rows that tie with the last.
	WithTies bool
	// Publish, if set, is told the first key of a row beyond which none is needed. There must be no partitions.
	Publish func(vec.Kind, vec.Value)
}

const (
	minCandidates = 256
	// maxCandidates is where a sieve stops paying, since its sorts have left the cache.
	maxCandidates = 128 << 10
)

// Sieve stands before a pile and holds back the rows that are not needed. It
// keeps candidates, which it prunes whenever they have doubled, and admits only
// rows that beat the last candidate of their partition.
type Sieve struct {
	top  Top
	pile *Pile
	keys []Key // within a partition
	open bool  // it has given up, and passes all rows

	candidates vec.Batch
	store      rows.Store
	groupOf    []int32 // for each candidate
	pruneAt    int
	sorter     Sorter

	account   mem.Account
	groups    *keys.Groups
	groupKeys []*vec.Vector
	// For each group, its last candidate or -1 if it needs more, and that row's rough key.
	last   []int32
	bounds []uint64

	rough  []uint64
	passed []int32
}

// NewSieve returns a sieve before the pile, which gets its rows on Flush.
func (p *Pile) NewSieve(top Top) *Sieve {
	budget := p.set.budget
	s := &Sieve{
		top: top, pile: p, keys: p.set.keys[top.Partition:], open: top.Rows > maxCandidates,
		store: rows.NewStore(budget), sorter: NewSorter(budget), account: mem.Account{Budget: budget},
		pruneAt: max(minCandidates, 2*min(top.Rows, maxCandidates)),
	}
	if top.Partition > 0 {
		s.groups = keys.NewGroups(&s.account)
	}
	return s
}

// Add offers the rows of a batch.
func (s *Sieve) Add(b *vec.Batch) error {
	if s.open {
		return s.pile.Add(b, nil)
	}
	groups := s.groupsOf(b)
	passed := s.admit(b, groups)
	if len(passed) == 0 {
		return nil
	}
	s.store.AppendBatch(&s.candidates, b, passed, 0)
	for _, row := range passed {
		s.groupOf = append(s.groupOf, groups[row])
	}
	share := s.pile.set.share
	if s.candidates.Len < s.pruneAt && s.store.Held() < share {
		return nil
	}
	if s.prune(); s.candidates.Len > maxCandidates || s.store.Held() > share/2 {
		return s.Flush()
	}
	return nil
}

// Flush hands the candidates to the pile. Any later rows go straight there.
func (s *Sieve) Flush() error {
	defer s.Close()
	s.open = true
	for from := 0; from < s.candidates.Len; from += vec.BatchSize {
		view := vec.NewBatch(s.candidates.Kinds())
		view.View(&s.candidates, from, min(from+vec.BatchSize, s.candidates.Len))
		if err := s.pile.Add(view, nil); err != nil {
			return err
		}
	}
	return nil
}

// Close drops the candidates and releases the sieve's memory.
func (s *Sieve) Close() {
	s.candidates, s.groups = vec.Batch{}, nil
	s.store.Close()
	s.sorter.Close()
	s.account.Close()
}

var oneGroup [vec.BatchSize]int32

func (s *Sieve) groupsOf(b *vec.Batch) []int32 {
	groups, count := oneGroup[:b.Len], 1
	if s.groups != nil {
		s.groupKeys = s.groupKeys[:0]
		for _, k := range s.pile.set.keys[:s.top.Partition] {
			s.groupKeys = append(s.groupKeys, b.Cols[k.Column])
		}
		groups = s.groups.Insert(s.groupKeys, b.Len)
		count = s.groups.Len()
	}
	for len(s.last) < count {
		s.last, s.bounds = append(s.last, -1), append(s.bounds, math.MaxUint64)
	}
	return groups
}

// admit lists the rows that may be needed. Their rough keys decide for most.
func (s *Sieve) admit(b *vec.Batch, groups []int32) []int32 {
	rough := s.roughKeys(b, vec.AllRows(b.Len))
	near := withinBounds(vec.Sized(&s.passed, b.Len), rough, groups, s.bounds)
	passed, limit := near[:0], int(vec.Bit(s.top.WithTies))
	for _, row := range near {
		g := groups[row]
		if rough[row] < s.bounds[g] || s.last[g] < 0 || s.compare(b, row, s.last[g]) < limit {
			passed = append(passed, row)
		}
	}
	return passed
}

//go:noinline
func withinBounds(passed []int32, rough []uint64, groups []int32, bounds []uint64) []int32 {
	n := 0
	for i, g := range groups[:len(rough)] {
		passed[n] = int32(i)
		n += int(vec.Bit(rough[i] <= bounds[g]))
	}
	return passed[:n]
}

func (s *Sieve) compare(b *vec.Batch, row, candidate int32) int {
	return Compare(s.keys, b, int(row), s.keys, &s.candidates, int(candidate))
}

// roughKeys returns a word for each row that never descends as the rows ascend, in any batch.
func (s *Sieve) roughKeys(b *vec.Batch, selected []int32) []uint64 {
	rough := vec.Sized(&s.rough, len(selected))
	if len(s.keys) == 0 {
		return rough
	}
	c := newColumn(b, s.keys[0])
	switch c.Kind {
	case vec.TextKind:
		c.textDigits(rough, selected, 0, "")
	case vec.WideKind, vec.IntervalKind:
		for i, row := range selected {
			wide := c.wide(row)
			x, fits := wide.Narrow()
			if !fits {
				x = wide.Hi>>63 ^ math.MaxInt64
			}
			rough[i] = uint64(x) ^ signBit ^ c.flip
		}
	default:
		c.numberDigits(rough, selected, position{})
	}
	if c.Nulls != nil {
		null := uint64(vec.Bit(c.nullsFirst) - 1)
		for i, row := range selected {
			if c.Nulls[row] {
				rough[i] = null
			}
		}
	}
	return rough
}

// prune drops the candidates that are not needed, and tightens the bounds.
func (s *Sieve) prune() {
	sorted := s.sorter.Sort(&s.candidates, s.keys)
	kept, groupOf := sorted[:0], make([]int32, 0, len(sorted))
	counts := make([]int, len(s.last))
	var lasts []int32 // positions in kept
	for _, row := range sorted {
		g := s.groupOf[row]
		if counts[g]++; counts[g] == s.top.Rows {
			s.last[g], lasts = int32(len(kept)), append(lasts, int32(len(kept)))
		}
		if counts[g] <= s.top.Rows || s.top.WithTies && s.compare(&s.candidates, row, kept[s.last[g]]) == 0 {
			kept, groupOf = append(kept, row), append(groupOf, g)
		}
	}
	store, candidates := rows.NewStore(s.account.Budget), vec.Batch{}
	store.AppendBatch(&candidates, &s.candidates, kept, 0)
	s.store.Close()
	s.store, s.candidates, s.groupOf = store, candidates, groupOf
	s.pruneAt = max(minCandidates, 2*max(len(kept), s.top.Rows))

	for i, bound := range s.roughKeys(&s.candidates, lasts) {
		s.bounds[groupOf[lasts[i]]] = bound
	}
	if s.top.Publish != nil && len(lasts) > 0 {
		first := s.candidates.Cols[s.keys[0].Column]
		s.top.Publish(first.Kind, first.Get(int(lasts[0])))
	}
}
