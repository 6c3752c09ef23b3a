// Package child runs compiled plans in a process of their own, for hosts that
// cannot load plugins. The host keeps its tables and its sink, and rows travel
// between the two as blocks over the child's standard input and output.
package child

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// job is the host's first message.
type job struct {
	Plan    int
	Tables  [][]vec.Kind
	Params  []vec.Value
	Threads int
	Limit   int64
	TempDir string
	Measure bool
}

// message is any later one, in either direction. A plan scans one table at a time.
type message struct {
	Verb              verb
	Block             []byte
	Table, Column     int
	Columns, Filtered []int
	Value             vec.Value
	Text              string
	Profile           *exec.Profile
}

type verb uint8

const (
	block    verb = iota // rows of the result, or of the table being scanned
	scan                 // the child wants Columns of Table
	ask                  // the host asks whether Column may have Value, and the child answers with a BOOLEAN
	opened               // the host has no more to ask, and blocks follow
	enough               // the child needs no more of the table
	end                  // the host has sent the table's last block
	finished             // the plan has ended, with the error in Text if any, and a Profile if the job asked to Measure
)

// link is one end of the two pipes. Any goroutine may send.
type link struct {
	mutex sync.Mutex
	out   *gob.Encoder
	in    *gob.Decoder
}

func newLink(r io.Reader, w io.Writer) *link {
	return &link{out: gob.NewEncoder(w), in: gob.NewDecoder(r)}
}

func (l *link) send(m message) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.out.Encode(m)
}

func (l *link) receive() (m message, err error) {
	err = l.in.Decode(&m)
	return m, err
}

// sink sends the rows that it is given.
func (l *link) sink() vec.Sink {
	var buffer []byte
	return exec.InOrder(func(b *vec.Batch) error {
		buffer = rows.AppendBlock(buffer[:0], b)
		return l.send(message{Verb: block, Block: buffer})
	})
}

// Main is the whole of a child's main function.
func Main(plans ...*exec.Plan) {
	if serve(newLink(os.Stdin, os.Stdout), plans) != nil {
		os.Exit(1)
	}
}

func serve(host *link, plans []*exec.Plan) error {
	var j job
	if err := host.in.Decode(&j); err != nil {
		return err
	}
	env := exec.Env{Params: j.Params, Threads: j.Threads, Budget: &mem.Budget{Limit: j.Limit, TempDir: j.TempDir}}
	for i, kinds := range j.Tables {
		env.Tables = append(env.Tables, &remoteTable{host, i, kinds})
	}
	if j.Measure {
		env.Profile = new(exec.Profile)
	}
	last := message{Verb: finished, Profile: env.Profile}
	if err := plans[j.Plan].Run(context.Background(), env, host.sink()); err != nil {
		last.Text = err.Error()
	}
	return host.send(last)
}

// remoteTable is one of the host's tables, as the child sees it.
type remoteTable struct {
	host  *link
	index int
	kinds []vec.Kind
}

func (t *remoteTable) Scan(_ context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	s := &remoteScan{host: t.host, threads: request.Threads, positions: map[int]int{}}
	for i, c := range request.Columns {
		s.positions[c], s.kinds = i, append(s.kinds, t.kinds[c])
	}
	err := t.host.send(message{Verb: scan, Table: t.index, Columns: request.Columns, Filtered: request.Filtered})
	for err == nil {
		var m message
		switch m, err = t.host.receive(); {
		case err != nil:
		case m.Verb == opened:
			return s, nil
		case m.Verb == ask:
			err = t.host.send(message{Verb: ask, Value: vec.BoolValue(request.Matches(m.Column, m.Value))})
		default:
			err = fmt.Errorf("internal error: message %d came before a scan was open", m.Verb)
		}
	}
	return nil, err
}

// remoteScan makes a morsel of each block.
type remoteScan struct {
	host      *link
	threads   int
	kinds     []vec.Kind
	positions map[int]int

	mutex   sync.Mutex
	morsels int
	ended   bool
}

func (s *remoteScan) Morsels() int { return s.threads }

func (s *remoteScan) NewReader() vec.Reader {
	return &remoteReader{scan: s, batch: vec.NewBatch(s.kinds)}
}

func (s *remoteScan) next() (morsel int, block []byte, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.ended {
		m, err := s.host.receive()
		if s.ended = err != nil || m.Verb == end; s.ended {
			return -1, nil, err
		}
		s.morsels++
		return s.morsels - 1, m.Block, nil
	}
	return -1, nil, nil
}

func (s *remoteScan) Close() error {
	err := s.host.send(message{Verb: enough})
	for err == nil && !s.ended {
		_, _, err = s.next()
	}
	return err
}

type remoteReader struct {
	scan  *remoteScan
	block []byte
	batch *vec.Batch
}

func (r *remoteReader) NextMorsel() (morsel int, err error) {
	morsel, r.block, err = r.scan.next()
	return morsel, err
}

func (r *remoteReader) NextBatch() (int, error) {
	if r.block == nil {
		return 0, nil
	}
	err := rows.DecodeBlock(r.block, r.batch)
	r.block = nil
	return r.batch.Len, err
}

func (r *remoteReader) Column(column int, picked []int32, out *vec.Vector) error {
	if v := r.batch.Cols[r.scan.positions[column]]; picked == nil {
		out.Data = v.Data
	} else {
		out.Gather(&v.Data, picked)
	}
	return nil
}

func (r *remoteReader) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }
