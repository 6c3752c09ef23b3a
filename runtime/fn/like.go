package fn

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// LikePattern is a LIKE pattern cut at each %. Every piece matches a fixed number of
// characters, so taking the first place that each fits never needs to be undone.
type LikePattern struct {
	first, last likePiece
	middle      []likePiece
	// open is false for a pattern without %, which is all in first.
	open bool
	err  error
}

// likePiece is literals with one _ between each and the next. Most have only a head.
type likePiece struct {
	head  string
	rest  []string
	chars int
}

// NewLikePattern reads a pattern. The escape is one character, or empty for none.
func NewLikePattern(pattern, escape string) *LikePattern {
	if Length(escape) > 1 {
		return &LikePattern{err: vec.Fault("the escape of a LIKE pattern must be one character")}
	}
	var pieces []likePiece
	var literals []string
	var literal []byte
	chars := 0
	for i := 0; i <= len(pattern); {
		escaped := escape != "" && strings.HasPrefix(pattern[i:], escape)
		if escaped {
			if i += len(escape); i == len(pattern) {
				return &LikePattern{err: vec.Fault("a LIKE pattern must not end with its escape character")}
			}
		}
		_, size := utf8.DecodeRuneInString(pattern[i:])
		char := pattern[i : i+size]
		i, chars = i+max(size, 1), chars+1
		if escaped || char != "_" && char != "%" && char != "" {
			literal = append(literal, char...)
			continue
		}
		if literals, literal = append(literals, string(literal)), literal[:0]; char != "_" {
			pieces = append(pieces, likePiece{literals[0], literals[1:], chars - 1})
			literals, chars = nil, 0
		}
	}
	if len(pieces) == 1 {
		return &LikePattern{first: pieces[0]}
	}
	return &LikePattern{first: pieces[0], middle: pieces[1 : len(pieces)-1], last: pieces[len(pieces)-1], open: true}
}

// NewUnescapedPattern reads a pattern that has no escape, and so no error.
func NewUnescapedPattern(pattern string) *LikePattern { return NewLikePattern(pattern, "") }

// Err returns what is wrong with the pattern.
func (p *LikePattern) Err() error { return p.err }

// Literal returns the longest text that every match holds, and whether a match is just that text.
func (p *LikePattern) Literal() (longest string, whole bool) {
	for _, piece := range append([]likePiece{p.first, p.last}, p.middle...) {
		for _, literal := range append([]string{piece.head}, piece.rest...) {
			if len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest, !p.open && len(p.first.rest) == 0
}

// Like reports whether s matches a pattern that has no error.
func Like(s string, p *LikePattern) bool {
	ok := true
	if p.first.chars > 0 {
		s, ok = p.first.cutPrefix(s)
	}
	if !ok || !p.open {
		return ok && s == ""
	}
	if p.last.chars > 0 {
		s, ok = p.last.cutSuffix(s)
	}
	for i := 0; ok && i < len(p.middle); i++ {
		s, ok = p.middle[i].cutThrough(s)
	}
	return ok
}

// LikeAny is Like for a pattern that differs from row to row.
func LikeAny(s, pattern, escape string) (bool, error) {
	p := NewLikePattern(pattern, escape)
	return p.err == nil && Like(s, p), p.err
}

// LikeUnescaped is LikeAny without an escape.
func LikeUnescaped(s, pattern string) bool { return Like(s, NewUnescapedPattern(pattern)) }

func (p *likePiece) cutPrefix(s string) (string, bool) {
	s, ok := strings.CutPrefix(s, p.head)
	for _, literal := range p.rest {
		if !ok || s == "" {
			return "", false
		}
		s, ok = strings.CutPrefix(s[skipChars(s, 1):], literal)
	}
	return s, ok
}

func (p *likePiece) cutSuffix(s string) (string, bool) {
	if len(p.rest) == 0 {
		return strings.CutSuffix(s, p.head)
	}
	start := skipCharsBack(s, int64(p.chars))
	_, ok := p.cutPrefix(s[start:])
	return s[:start], ok
}

// cutThrough returns what follows the piece's first match.
func (p *likePiece) cutThrough(s string) (string, bool) {
	for {
		at := strings.Index(s, p.head)
		if at < 0 {
			return "", false
		}
		if s = s[at:]; len(p.rest) == 0 {
			return s[len(p.head):], true
		}
		if rest, ok := p.cutPrefix(s); ok || s == "" {
			return rest, ok
		}
		s = s[skipChars(s, 1):]
	}
}
