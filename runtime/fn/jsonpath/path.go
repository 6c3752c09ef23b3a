package jsonpath

import (
	"strconv"
	"strings"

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

// follow appends the values that the steps lead to from v.
func follow(found []value, v value, steps []step) []value {
	if len(steps) == 0 {
		return append(found, v)
	}
	s := steps[0]
	if fits := s.inObject && v[0] == '{' || s.inArray && v[0] == '['; !fits {
		return found
	}
	if s.index < 0 {
		s.index += v.arrayLength()
	}
	for key, child := range v.children() {
		switch {
		case s.all:
			found = follow(found, child, steps[1:])
		case key == "" && s.index == 0 || key != "" && key.text() == s.key:
			return follow(found, child, steps[1:])
		}
		s.index--
	}
	return found
}

// find returns the value at a path, which is most often the expected one. It gives vec.ErrNull if there is none.
func find(text, source string, expected *Path) (value, error) {
	p := expected
	if source != p.source {
		p = NewPath(source)
	}
	document, err := parse(text)
	switch {
	case err != nil:
		return "", err
	case p.err != nil:
		return "", p.err
	case p.many:
		return "", errManyValues
	}
	if found := follow(make([]value, 0, 1), document, p.steps); len(found) > 0 {
		return found[0], nil
	}
	return "", vec.ErrNull
}
