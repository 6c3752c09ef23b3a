package jsonfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// parser is the chunk.Parser of a scan. It checks every row and notes where the wanted members lie, to be read if asked for.
type parser struct {
	rowReader
	request *files.Request

	names    names
	columns  []key // one for each of the table's
	opening  key   // what comes before a row's first key
	others   map[string]*key
	decoders []*decoder // by column, if it is wanted
	// complete means that a key which the table lacks is a misfit, since the result might have shown it.
	complete bool

	batch, limit int
	texts        []string
	encoded      []byte
}

const (
	// maxSpans bounds the memory of a batch of many columns.
	maxSpans = 1 << 18
	// maxOthers bounds the memory of keys that are no columns.
	maxOthers = 1 << 12
)

func newParser(request *files.Request, a arrangement) *parser {
	fields := request.Fields
	p := &parser{rowReader: rowReader{arrangement: a}, request: request, names: namesOf(fields), others: map[string]*key{}}
	p.columns, p.decoders = make([]key, len(fields)), make([]*decoder, len(fields))
	p.limit = min(vec.BatchSize, 1+maxSpans/max(1, len(request.Columns)))
	if size := request.File.Size; size >= 0 { // a small file needs only small batches
		p.limit = int(min(int64(p.limit), 1+size/2))
	}
	p.complete = !request.Fixed || request.Declared == nil && len(request.Columns) == len(fields)
	for _, column := range request.Columns {
		p.columns[column].spans = make([]span, p.limit)
		p.decoders[column] = newDecoder(fields[column].Type, request.Declared == nil)
	}
	return p
}

func (p *parser) NextBatch() (n int, err error) {
	for _, column := range p.request.Columns {
		clear(p.columns[column].spans[:p.batch])
	}
	p.encoded = p.encoded[:0]
	read := p.object
	if !p.objects {
		read = p.lone
	}
	p.batch, err = p.readRows(p.limit, read)
	return p.batch, err
}

// lone reads a row that is the value of the file's one column.
func (p *parser) lone(row, at int) int {
	end := p.Value(at)
	if column := slices.Index(p.request.Positions, 0); column >= 0 && p.columns[column].spans != nil {
		p.columns[column].spans[row] = span{int32(at), int32(end)}
	}
	return end
}

// object reads a row whose members are columns.
func (p *parser) object(row, at int) int {
	if end := p.SkipSpace(at + 1); p.ByteAt(end) == '}' {
		return end + 1
	}
	for previous := &p.opening; ; {
		if at, previous = p.foretoldMembers(row, at, previous); p.Text[at] == '}' {
			return at + 1
		}
		if at, previous = p.member(row, at+1, previous); at == jsonlex.Failed {
			return jsonlex.Failed
		}
		switch at = p.SkipSpace(at); p.ByteAt(at) {
		case ',':
		case '}':
			return at + 1
		default:
			return p.Expected(at, "',' or '}'")
		}
	}
}

// member reads any member, and returns its end and its key.
func (p *parser) member(row, at int, previous *key) (int, *key) {
	k := previous.next
	if k != nil && strings.HasPrefix(p.Text[at:], k.lead) {
		at = p.SkipSpace(at + len(k.lead))
	} else if k, at = p.lookUp(row, at); at == jsonlex.Failed {
		return jsonlex.Failed, nil
	}
	previous.next = k
	end := p.Value(at)
	if k.spans != nil {
		k.spans[row] = span{int32(at), int32(end)}
	}
	return end, k
}

// lookUp reads a key that was not foretold, and returns the start of its value.
func (p *parser) lookUp(row, at int) (*key, int) {
	quoted, start := p.Key(p.SkipSpace(at))
	if start == jsonlex.Failed {
		return nil, jsonlex.Failed
	}
	var k *key
	name := jsonlex.TextOf(quoted)
	if column, ok := p.names.find(name); ok {
		if k = &p.columns[column]; k.name != name {
			if k.spans != nil && k.spans[row] != (span{}) {
				return nil, p.lacksColumn(at, twinKeys(k.name, name))
			}
			k.name = strings.Clone(name)
		}
	} else if p.complete {
		return nil, p.lacksColumn(at, lateKey(name))
	} else {
		k = p.other(name)
	}
	if lead := p.Text[at:start]; lead != k.lead {
		k.setLead(lead)
	}
	return k, start
}

// noColumn is the error for valid text that the table has no column for.
type noColumn struct{ error }

func (p *parser) lacksColumn(at int, err error) int { return p.Fail(p.SkipSpace(at), noColumn{err}) }

// other returns a key that is no column. Only a declared table passes over one in silence.
func (p *parser) other(name string) *key {
	if k := p.others[name]; k != nil {
		return k
	}
	if len(p.others) == 0 && p.request.Declared == nil {
		p.request.Warn(p.request.File.Path + ": " + lateKey(name).Error())
	}
	if len(p.others) == maxOthers {
		return &p.opening
	}
	k := new(key)
	p.others[strings.Clone(name)] = k
	return k
}

func twinKeys(a, b string) error {
	return errors.New("the keys " + spell.Quote(a) + " and " + spell.Quote(b) + " differ only in letter case, and have just one column between them")
}

func lateKey(name string) error {
	return errors.New("the key " + spell.Quote(name) + " came after the columns were inferred; declare them, or raise the option sample_bytes")
}

func (p *parser) Column(column int, rows []int32, out *vec.Vector) error {
	rows = chunk.Rows(rows, p.batch)
	d, spans := p.decoders[column], p.columns[column].spans
	if d.Type.Kind() == vec.TextKind || d.Type.ID == vec.Null {
		return p.anyColumn(column, rows, out)
	}
	texts := vec.Sized(&p.texts, len(rows))
	for i, row := range rows {
		if texts[i] = p.Text[spans[row].start:spans[row].end]; texts[i] != "" && texts[i][0]-'0' > 9 {
			texts[i] = d.scalarText(texts[i])
		}
	}
	if bad := d.Column(texts, out); bad >= 0 {
		at := spans[rows[bad]]
		return chunk.MisfitIn(p.request.Fields, column, int(at.start), d.Misfit(jsonlex.TextOf(p.Text[at.start:at.end])))
	}
	return nil
}

// anyColumn reads values one by one.
func (p *parser) anyColumn(column int, rows []int32, out *vec.Vector) error {
	d, spans := p.decoders[column], p.columns[column].spans
	out.Make(len(rows))
	for i, row := range rows {
		switch raw := p.Text[spans[row].start:spans[row].end]; {
		case isNull(raw):
			out.Set(i, vec.NullValue)
		case d.Type.ID == vec.Varchar:
			out.Strs[i] = jsonlex.TextOf(raw)
		default:
			start := len(p.encoded)
			if d.decode(&p.Lexer, &p.encoded, int(spans[row].start)) == jsonlex.Failed {
				return chunk.MisfitIn(p.request.Fields, column, p.ErrAt, p.Err)
			}
			out.Set(i, vec.Element(vec.AsString(p.encoded[start:])).Value())
		}
	}
	return nil
}

// isNull is also true of a member that is not there.
func isNull(raw string) bool { return raw == "" || raw[0] == 'n' }
