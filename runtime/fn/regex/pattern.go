// Package regex has the functions of regular expressions, in RE2's syntax.
// It is a package apart because it links regexp into a program.
package regex

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// maxRemembered bounds the patterns that one call in a query keeps compiled.
const maxRemembered = 256

// Patterns compiles the patterns that reach one call in a query, each once. Threads may share it.
type Patterns struct {
	options string
	whole   bool
	usual   *pattern

	others     sync.Map // *pattern by its source
	remembered atomic.Int32
}

type pattern struct {
	*regexp.Regexp
	source string
	// required is text that every match holds. Looking for it is far quicker than matching.
	required string
	err      error
}

// Prepare compiles the pattern that is expected. The options are letters: i ignores
// case, s lets a dot match a newline, l takes the pattern literally and g replaces
// every match. With whole, a pattern must match all of a text.
func Prepare(usual, options string, whole bool) *Patterns {
	p := &Patterns{options: options, whole: whole}
	p.usual = p.compile(usual)
	return p
}

// Groups returns the number of groups in the expected pattern, or what is wrong with it.
func (p *Patterns) Groups() (int, error) {
	if p.usual.err != nil {
		return 0, p.usual.err
	}
	return p.usual.NumSubexp(), nil
}

func (p *Patterns) find(source string) (*pattern, error) {
	if source == p.usual.source {
		return p.usual, p.usual.err
	}
	found, ok := p.others.Load(source)
	if !ok {
		if p.remembered.Add(1)%maxRemembered == 0 {
			p.others.Clear()
		}
		source = strings.Clone(source)
		found, _ = p.others.LoadOrStore(source, p.compile(source))
	}
	compiled := found.(*pattern)
	return compiled, compiled.err
}

func (p *Patterns) compile(source string) *pattern {
	compiled := &pattern{source: source}
	tree, err := syntax.Parse(source, p.flags())
	if err == nil {
		compiled.required = requiredText(tree)
		if p.whole {
			tree = &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, tree, {Op: syntax.OpEndText}}}
		}
		compiled.Regexp, err = regexp.Compile(tree.String())
	}
	if invalid, ok := errors.AsType[*syntax.Error](err); ok { // package regexp has no other kind
		compiled.err = vec.Fault("invalid regular expression " + spell.Quote(source) + ": " + string(invalid.Code))
	}
	return compiled
}

func (p *Patterns) flags() syntax.Flags {
	flags := syntax.Perl
	for _, option := range p.options {
		switch option {
		case 'i':
			flags |= syntax.FoldCase
		case 'c':
			flags &^= syntax.FoldCase
		case 's':
			flags |= syntax.DotNL
		case 'm', 'n', 'p':
			flags &^= syntax.DotNL
		case 'l':
			flags |= syntax.Literal
		}
	}
	return flags
}

func requiredText(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return string(tree.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := requiredText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

func (p *pattern) matches(s string) bool { return strings.Contains(s, p.required) && p.MatchString(s) }

// first returns where the first match and its groups start and end, or nil.
func (p *pattern) first(s string) []int {
	if !strings.Contains(s, p.required) {
		return nil
	}
	return p.FindStringSubmatchIndex(s)
}

// group returns the text of a group of a match, if it took part.
func group(s string, match []int, n int64) (string, bool) {
	if n < 0 || n >= int64(len(match)/2) || match[2*n] < 0 {
		return "", false
	}
	return s[match[2*n]:match[2*n+1]], true
}
