package jsonfile

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// maxTypeDepth is how deep types are inferred. What lies below stays JSON text.
	maxTypeDepth = 32
	// maxMembers is the most that a struct is given. Objects with more keys are maps.
	maxMembers = 500
)

// shape gathers what the values at one path say about its type.
type shape struct {
	scalar  cell.Guess
	scalars bool
	element *shape // not nil if an array was seen

	objects int // how many were seen
	members []*member
	names   names
	excess  *shape // the members past the limit
}

type member struct {
	shape
	name   string
	seenIn int      // the last object that had it
	last   sighting // valid only within that object
}

// add takes in the value at an offset, and returns its end.
func (s *shape) add(l *jsonlex.Lexer, at int) int {
	switch c := l.ByteAt(at); {
	case l.Depth >= maxTypeDepth:
	case c == '{':
		return s.addObject(l, at, maxMembers)
	case c == '[':
		if s.element == nil {
			s.element = new(shape)
		}
		return l.Elements(at, func(start int) int { return s.element.add(l, start) })
	}
	end := l.Value(at)
	switch {
	case end == jsonlex.Failed || isNull(l.Text[at:end]):
		return end
	case l.Text[at] == '"':
		s.scalar.AddString(jsonlex.TextOf(l.Text[at:end]))
	default:
		s.scalar.Add(l.Text[at:end], cell.Notation{})
	}
	s.scalars = true
	return end
}

func (s *shape) addObject(l *jsonlex.Lexer, at, limit int) int {
	s.objects++
	return l.Members(at, func(key string, start int) int {
		return s.member(l, sighting{jsonlex.TextOf(key), start}, limit).add(l, start)
	})
}

// member takes keys that differ only in letter case for one, unless an object has both.
func (s *shape) member(l *jsonlex.Lexer, seen sighting, limit int) *shape {
	i, ok := s.names.find(seen.name)
	if !ok {
		return s.newMember(seen, limit)
	}
	m := s.members[i]
	if m.seenIn == s.objects && m.last.name != seen.name {
		if m.name != seen.name {
			return s.newMember(seen, limit)
		}
		s.newMember(m.last, limit).add(l, m.last.start) // the other spelling came first, and was taken for this one
	}
	m.seenIn, m.last = s.objects, seen
	return &m.shape
}

func (s *shape) newMember(seen sighting, limit int) *shape {
	if len(s.members) == limit {
		if s.excess == nil {
			s.excess = new(shape)
		}
		return s.excess
	}
	if s.names == nil {
		s.names = names{}
	}
	m := &member{name: strings.Clone(seen.name), seenIn: s.objects, last: seen}
	if _, taken := s.names[strings.ToLower(m.name)]; !taken {
		s.names[strings.ToLower(m.name)] = len(s.members)
	}
	s.names[m.name] = len(s.members)
	s.members = append(s.members, m)
	return &m.shape
}

// fields returns the members. In a sample, those that have shown too little are left open, as vec.Null.
func (s *shape) fields(sampled bool) []vec.Field {
	fields := make([]vec.Field, len(s.members))
	for i, m := range s.members {
		fields[i] = vec.Field{Name: m.name, Type: m.typeOf(sampled)}
	}
	return fields
}

func (s *shape) typeOf(sampled bool) vec.Type {
	switch kinds := vec.Bit(s.scalars) + vec.Bit(s.element != nil) + vec.Bit(s.objects > 0); {
	case kinds > 1, !sampled && (s.scalar.OnlyPlaceholders() || s.objects > 0 && len(s.members) == 0):
		return vec.Varchar.Type()
	case s.element != nil:
		return vec.ListOf(s.element.typeOf(sampled))
	case s.excess != nil:
		value := s.excess.typeOf(sampled)
		for _, f := range s.fields(sampled) {
			value = files.Unify(value, f.Type)
		}
		return vec.MapOf(vec.Varchar.Type(), value)
	case len(s.members) > 0:
		return vec.StructOf(s.fields(sampled)...)
	}
	return s.scalar.Type(cell.Notation{})
}
