package exec

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowSection is the sorted rows that a worker has in hand.
type windowSection struct {
	*worker
	q          *query
	window     *Window
	keys       []order.Key
	needsPeers bool
	reader     *order.Reader
	gathered   *vec.Batch
	changed    []bool

	// store holds what lasts as long as the section.
	store             rows.Store
	rows              *vec.Batch
	partitions, peers windowSpans
	first             *windowPiece
}

// windowSpans divides a section into spans of rows. The first may start before it, and the last end after it.
type windowSpans struct {
	starts []int   // and the end of the last
	of     []int32 // the span of each row
}

func (s *windowSpans) count() int { return len(s.starts) - 1 }

// around returns the span that holds a row.
func (s *windowSpans) around(row int) (from, to int) {
	i := s.of[row]
	return s.starts[i], s.starts[i+1]
}

// partitionAround returns as much of a row's partition as is in the section.
func (s *windowSection) partitionAround(row int) (from, to int) {
	from, to = s.partitions.around(row)
	return max(from, 0), min(to, s.rows.Len)
}

func (s *windowSpans) reset(account *mem.Account, n, before int) {
	s.starts, s.of = mem.Make[int](account, n+1)[:1], mem.Make[int32](account, n)[:1]
	s.starts[0], s.of[0] = -before, 0
}

// extend adds a row for each flag, which says whether it starts a span.
func (s *windowSpans) extend(starting []bool) {
	row, next := len(s.of), len(s.starts)
	starts, of := s.starts[:cap(s.starts)], s.of[row:][:len(starting)]
	for i, start := range starting {
		starts[next] = row + i
		next += int(vec.Bit(start))
		of[i] = int32(next - 1)
	}
	s.starts, s.of = starts[:next], s.of[:row+len(starting)]
}

func (s *windowSection) load(pieces []windowPiece) (err error) {
	s.store.Close()
	if len(pieces) == 1 {
		err = s.loadPiece(pieces[0].Piece)
	} else {
		err = s.loadPieces(pieces)
	}
	if err != nil {
		return err
	}
	s.first = &pieces[0]
	return s.findSpans(s.first, &pieces[len(pieces)-1])
}

func (s *windowSection) loadPiece(p order.Piece) error {
	b, sorted, err := s.reader.Read(p)
	if s.rows = b; err != nil || p.Tied {
		return err
	}
	if s.gathered == nil {
		s.gathered = vec.NewBatch(b.Kinds())
	}
	s.gathered.Gather(b, sorted)
	s.rows = s.gathered
	return nil
}

// windowOperator names what cannot spill.
const windowOperator = "one partition of a window"

const errWindowPartition = vec.Fault("a partition of a window has more than 2^30 rows")

func (s *windowSection) loadPieces(pieces []windowPiece) error {
	total := 0
	for _, p := range pieces {
		total += p.Len
	}
	if total > 1<<30 {
		return errWindowPartition
	}
	s.rows = new(vec.Batch)
	for _, p := range pieces {
		b, sorted, err := s.reader.Read(p.Piece)
		if err != nil {
			return err
		}
		if s.rows.Len == 0 && !s.q.Budget.Fits(8*int64(total)*int64(len(b.Cols))) {
			total = 0 // the limit may well be reached, so memory is taken only as it is filled
		}
		s.store.AppendBatch(s.rows, b, sorted, total)
		if err := s.checkMemory(); err != nil {
			return err
		}
	}
	return nil
}

func (s *windowSection) checkMemory() error {
	if err := s.q.Budget.Check(windowOperator); err != nil {
		return err
	}
	return s.check()
}

// findSpans finds the partitions and the peer groups.
func (s *windowSection) findSpans(first, last *windowPiece) error {
	n, partitionKeys := s.rows.Len, len(s.window.Partition)
	s.partitions.reset(&s.store.Account, n, first.partition.before)
	if s.needsPeers {
		s.peers.reset(&s.store.Account, n, first.peers.before)
	}
	// Each stretch starts with the last row of the one before.
	for from := 0; from < n-1; from += vec.BatchSize - 1 {
		if err := s.check(); err != nil {
			return err
		}
		changed := vec.Sized(&s.changed, min(vec.BatchSize, n-from))
		clear(changed)
		s.markChanges(changed, from, s.keys[:partitionKeys])
		s.partitions.extend(changed[1:])
		if s.needsPeers {
			s.markChanges(changed, from, s.keys[partitionKeys:])
			s.peers.extend(changed[1:])
		}
	}
	s.partitions.starts = append(s.partitions.starts, n+last.partition.after)
	if s.needsPeers {
		s.peers.starts = append(s.peers.starts, n+last.peers.after)
	}
	return nil
}

func (s *windowSection) markChanges(changed []bool, from int, keys []order.Key) {
	for _, k := range keys {
		v := s.rows.Cols[k.Column]
		order.MarkChanges(changed, &vec.Vector{Kind: v.Kind, Data: v.Slice(from, from+len(changed))})
	}
}

// windowValues is an argument's value for every row of a section.
type windowValues struct {
	*vec.Vector
	mask int // turns a row into its index, which for an operand is 0
}

// argument returns one of a call's arguments, or else the default for an offset or a default value.
func (c *WindowCall) argument(i int) WindowArg {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return WindowArg{-1, Operand{Value: vec.Value{Int: 1, Null: i != 1}}}
}

func (s *windowSection) values(arg WindowArg, kind vec.Kind) windowValues {
	if arg.Column >= 0 {
		return windowValues{s.rows.Cols[arg.Column], -1}
	}
	v := &vec.Vector{Kind: kind}
	v.Fill(1, arg.in(s.q))
	return windowValues{v, 0}
}

// count returns a row's integer, brought near enough to zero that sums of rows cannot overflow.
func (v windowValues) count(row int) (n int, null bool) {
	const far = math.MaxInt >> 1
	return int(min(max(v.Ints[row&v.mask], -far), far)), v.IsNull(row & v.mask)
}
