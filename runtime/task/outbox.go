package task

import (
	"math/bits"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// maxBlockBytes bounds a block of more than one row.
	maxBlockBytes = 4 << 20
	// maxWaitingBytes bounds the rows that wait for their blocks to fill.
	maxWaitingBytes = 16 << 20
	// routeSeed is unlike those by which operators partition, so that a task's rows still spread over its partitions.
	routeSeed = 0x5bd1e995
)

// Hash gives the hashes by which rows with these keys are routed.
func Hash(hasher *keys.Hasher, hashes []uint64, cols []*vec.Vector) {
	hasher.Hash(hashes, cols, routeSeed)
}

// outbox is the sink of a task's one thread. It sorts rows into blocks, each for one task of the next stage, or for all.
type outbox struct {
	route Route
	lines *lineWriter
	sent  int64

	queues  []queue // by task, and last for everyone
	waiting mem.Budget
	turn    int

	hasher        keys.Hasher
	hashes        []uint64
	keys          []*vec.Vector
	plain, packed []byte
}

// queue holds the rows of a block that is not yet full.
type queue struct {
	task   int
	store  rows.Store
	batch  vec.Batch
	picked []int32
}

func newOutbox(route Route, lines *lineWriter) *outbox {
	o := &outbox{route: route, lines: lines, queues: make([]queue, route.Tasks+1), turn: int(lines.next.Sender)}
	for task := range o.queues {
		o.queues[task] = queue{task: task, store: rows.NewStore(&o.waiting)}
	}
	if o.everyone().task = Everyone; route.Tasks == 1 {
		o.everyone().task, o.route.Hashed = 0, false
	}
	return o
}

func (o *outbox) everyone() *queue { return &o.queues[o.route.Tasks] }

func (o *outbox) NewPart() vec.Part { return o }
func (o *outbox) Commit() error     { return nil }

func (o *outbox) Add(b *vec.Batch) error {
	if o.route.Hashed {
		o.pick(b)
	} else {
		o.everyone().picked = vec.AllRows(b.Len)
	}
	for i := range o.queues {
		q := &o.queues[i]
		if len(q.picked) == 0 {
			continue
		}
		if q.batch.Len+len(q.picked) > vec.BatchSize {
			if err := o.empty(q); err != nil {
				return err
			}
		}
		q.store.AppendBatch(&q.batch, b, q.picked, 0)
		q.picked = q.picked[:0]
	}
	if o.waiting.Used() > maxWaitingBytes {
		return o.flush()
	}
	return nil
}

// pick finds each row's queue.
func (o *outbox) pick(b *vec.Batch) {
	o.keys = o.keys[:0]
	for _, column := range o.route.Keys {
		o.keys = append(o.keys, b.Cols[column])
	}
	hashes := vec.Sized(&o.hashes, b.Len)
	Hash(&o.hasher, hashes, o.keys)
	for row, hash := range hashes {
		task, _ := bits.Mul64(hash, uint64(o.route.Tasks))
		q := &o.queues[task]
		if slices.Contains(o.route.Heavy, hash) {
			if q = o.everyone(); o.route.Salted {
				o.turn = (o.turn + 1) % o.route.Tasks
				q = &o.queues[o.turn]
			}
		}
		q.picked = append(q.picked, int32(row))
	}
}

// flush sends all the rows that wait.
func (o *outbox) flush() error {
	for i := range o.queues {
		if err := o.empty(&o.queues[i]); err != nil {
			return err
		}
	}
	return nil
}

func (o *outbox) empty(q *queue) error {
	if q.batch.Len == 0 {
		return nil
	}
	err := o.send(q.task, &q.batch)
	q.batch = vec.Batch{}
	q.store.Close()
	return err
}

func (o *outbox) send(task int, b *vec.Batch) error {
	if o.plain = rows.AppendBlock(o.plain[:0], b); len(o.plain) > maxBlockBytes && b.Len > 1 {
		half := vec.NewBatch(b.Kinds())
		half.View(b, 0, b.Len/2)
		if err := o.send(task, half); err != nil {
			return err
		}
		half.View(b, b.Len/2, b.Len)
		return o.send(task, half)
	}
	o.packed = s2.Encode(o.packed[:cap(o.packed)], o.plain)
	n, err := o.lines.send(task, o.packed)
	if task == Everyone {
		n *= o.route.Tasks
	}
	o.sent += int64(n)
	return err
}
