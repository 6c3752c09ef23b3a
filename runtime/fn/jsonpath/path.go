package jsonpath

import (
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errManyValues = vec.Fault("a JSON path with * must be a constant")

// step leads from an object or array to some of its children. One of a JSON pointer may suit both.
type step struct {
	inObject, inArray bool
	all               bool
	key               string
	index             int64 // back from the end if negative
}

// Path is a parsed way into a document: $.a[0], /a/0, or just a key.
type Path struct {
	source string
	steps  []step
	many   bool
	err    error
}

// NewPath parses a path.
func NewPath(source string) *Path {
	p := &Path{source: source}
	switch {
	case source == "":
	case source[0] == '$':
		p.parseSteps(source[1:])
	case source[0] == '/':
		for part := range strings.SplitSeq(source[1:], "/") {
			index, err := strconv.ParseUint(part, 10, 63)
			key := strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")
			p.steps = append(p.steps, step{inObject: true, inArray: err == nil, key: key, index: int64(index)})
		}
	default:
		p.steps = []step{{inObject: true, key: source}}
	}
	return p
}

// Many reports whether the path has a wildcard, or what is wrong with it.
func (p *Path) Many() (bool, error) { return p.many, p.err }

func (p *Path) parseSteps(rest string) {
	if strings.HasPrefix(rest, "..") || strings.HasPrefix(rest, ".**") {
		p.err = vec.Fault("a JSON path that descends to any depth is not supported")
	}
	for rest != "" && p.err == nil {
		s, after, ok := cutStep(rest)
		if !ok {
			p.err = vec.Fault("invalid JSON path at " + spell.Quote(rest))
		}
		p.steps, p.many, rest = append(p.steps, s), p.many || s.all, after
	}
}

func cutStep(path string) (s step, rest string, ok bool) {
	for _, quotes := range [...][2]string{{`."`, `"`}, {`['`, `']`}} {
		if quoted, found := strings.CutPrefix(path, quotes[0]); found {
			key, rest, closed := strings.Cut(quoted, quotes[1])
			return step{inObject: true, key: key}, rest, closed
		}
	}
	if path[0] == '[' {
		inner, rest, closed := strings.Cut(path[1:], "]")
		index, err := strconv.ParseInt(strings.TrimPrefix(inner, "#"), 10, 64)
		return step{inArray: true, all: inner == "*", index: index}, rest, closed && (err == nil || inner == "*")
	}
	key := path[1:]
	if end := strings.IndexAny(key, ".["); end >= 0 {
		key, rest = key[:end], key[end:]
	}
	return step{inObject: true, all: key == "*", key: key}, rest, path[0] == '.' && key != ""
}

// walk checks a document, and on the way calls found with each value that the steps lead to.
func walk(text string, steps []step, found func(value)) error {
	l := lexerOf(text)
	defer release(l)
	if end := follow(l, l.SkipSpace(0), steps, found); end == jsonlex.Failed || l.SkipSpace(end) < len(text) {
		return vec.Fault("invalid JSON: " + spell.Quote(text))
	}
	return nil
}

// follow walks over the value that starts at an offset, and returns its end.
func follow(l *jsonlex.Lexer, at int, steps []step, found func(value)) (end int) {
	if len(steps) == 0 {
		if end = l.Value(at); end != jsonlex.Failed {
			found(value(l.Text[at:end]))
		}
		return end
	}
	s, taken := &steps[0], false
	child := func(start int, matches bool) int {
		if !s.all && !matches {
			return l.Value(start)
		}
		taken = true
		return follow(l, start, steps[1:], found)
	}
	switch c := l.ByteAt(at); {
	case c == '{' && s.inObject:
		return l.Members(at, func(key string, start int) int { return child(start, !taken && jsonlex.TextOf(key) == s.key) })
	case c == '[' && s.inArray:
		before := s.index
		if before < 0 {
			n, end := countElements(l, at)
			if end == jsonlex.Failed {
				return end
			}
			before += n
		}
		return l.Elements(at, func(start int) int { before--; return child(start, before == -1) })
	}
	return l.Value(at)
}

// find returns the value at a path, which is most often the expected one. It gives vec.ErrNull if there is none.
func find(text, source string, expected *Path) (value, error) {
	p := expected
	if source != p.source {
		p = NewPath(source)
	}
	var found value
	switch err := walk(text, p.steps, func(v value) { found = v }); {
	case err != nil:
		return "", err
	case p.err != nil:
		return "", p.err
	case p.many:
		return "", errManyValues
	case found == "":
		return "", vec.ErrNull
	}
	return found, nil
}
