package ast

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

// token is the part of antlr.Token that the parser uses, at a fraction of the usual size.
type token struct {
	antlr.Token
	kind       int32 // as the parser sees it
	lexed      int32 // as the lexer saw it
	start, end int32
}

func (t *token) GetTokenType() int { return int(t.kind) }

func (t *token) in(text string) string { return text[t.start:t.end] }

func (t *token) isComment() bool {
	return t.kind == grammar.SQLParserLINE_COMMENT || t.kind == grammar.SQLParserBLOCK_COMMENT || t.kind == grammar.SQLParserHINT
}

// lex yields the tokens of text, with comments and without spaces. It cannot fail:
// what is not SQL comes as a token that no rule accepts.
func lex(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		input := &byteStream{text: text}
		lexer := grammar.NewSQLLexer(input).Interpreter
		if strings.HasPrefix(text, byteOrderMark) {
			input.next = len(byteOrderMark)
		}
		for input.next < len(text) {
			t := token{start: int32(input.next)}
			t.kind = int32(lexer.Match(input, antlr.LexerDefaultMode))
			t.lexed, t.end = t.kind, int32(input.next)
			if t.kind == grammar.SQLParserWORD {
				t.kind = wordKind(t.in(text))
			}
			if t.kind != grammar.SQLParserSPACE && !yield(t) {
				return
			}
		}
	}
}

const byteOrderMark = "\uFEFF"

// byteStream feeds the lexer bytes, so that its positions are offsets in the text.
type byteStream struct {
	antlr.CharStream
	text string
	next int
}

func (s *byteStream) Consume()       { s.next++ }
func (s *byteStream) Index() int     { return s.next }
func (s *byteStream) Seek(index int) { s.next = index }
func (s *byteStream) Mark() int      { return 0 }
func (s *byteStream) Release(int)    {}

func (s *byteStream) LA(k int) int {
	if i := s.next + k - 1; i < len(s.text) {
		return int(s.text[i])
	}
	return antlr.TokenEOF
}

// tokenStream feeds the parser a list of tokens that ends with EOF.
type tokenStream struct {
	antlr.TokenStream
	ctx    context.Context
	tokens []token
	next   int
	// furthest is the last token that was looked at, which is where a syntax error lies.
	furthest int
}

func (s *tokenStream) Consume() {
	stopIfDone(s.ctx)
	s.next++
}

func (s *tokenStream) Index() int     { return s.next }
func (s *tokenStream) Seek(index int) { s.next = index }
func (s *tokenStream) Mark() int      { return 0 }
func (s *tokenStream) Release(int)    {}
func (s *tokenStream) LA(k int) int   { return int(s.look(k).kind) }

func (s *tokenStream) LT(k int) antlr.Token  { return s.look(k) }
func (s *tokenStream) Get(i int) antlr.Token { return &s.tokens[i] }

// look returns the k-th token ahead, counting from 1, or behind, counting from -1.
func (s *tokenStream) look(k int) *token {
	if k < 0 {
		return &s.tokens[max(s.next+k, 0)]
	}
	i := min(s.next+k-1, len(s.tokens)-1)
	s.furthest = max(s.furthest, i)
	return &s.tokens[i]
}

// timeUnits are the units of an INTERVAL, each of which may take an s.
var timeUnits = []string{"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND"}

// unsupportedWords could be taken for an alias, which would silently change a query's meaning.
var unsupportedWords = []string{"ASOF", "POSITIONAL", "PIVOT", "UNPIVOT", "COLLATE", "RETURNING", "GLOB"}

// keywordKinds maps upper-case words to their token types.
var keywordKinds = sync.OnceValue(func() map[string]int32 {
	grammar.SQLParserInit()
	kinds := map[string]int32{}
	for kind := int32(grammar.SQLParserALL); kind <= grammar.SQLParserZONE; kind++ {
		kinds[grammar.SQLParserStaticData.SymbolicNames[kind]] = kind
	}
	for _, unit := range timeUnits {
		kinds[unit], kinds[unit+"S"] = grammar.SQLParserTIME_UNIT, grammar.SQLParserTIME_UNIT
	}
	for _, word := range unsupportedWords {
		kinds[word] = grammar.SQLParserUNSUPPORTED
	}
	return kinds
})

func wordKind(word string) int32 {
	if kind, ok := keywordKinds()[strings.ToUpper(word)]; ok {
		return kind
	}
	return grammar.SQLParserWORD
}

func isKeyword(kind int32) bool {
	return grammar.SQLParserTIME_UNIT <= kind && kind <= grammar.SQLParserZONE
}

// Keywords returns SQL's keywords in upper case, sorted.
func Keywords() []string {
	words := slices.Sorted(maps.Keys(keywordKinds()))
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(unsupportedWords, word) })
}

// Token is a range of bytes to highlight.
type Token struct {
	Kind       TokenKind
	Start, End int
}

// TokenKind classifies a Token.
type TokenKind uint8

// The kinds of token.
const (
	SymbolToken TokenKind = iota
	KeywordToken
	NameToken
	NumberToken
	StringToken
	CommentToken
)

// Tokens splits any text, finished or not, into tokens. Spaces are left out.
func Tokens(text string) []Token {
	var tokens []Token
	for t := range lex(text) {
		kind := SymbolToken
		switch word := t.in(text); {
		case isKeyword(t.kind):
			kind = KeywordToken
		case t.isComment(), strings.HasPrefix(word, "/*"):
			kind = CommentToken
		case word[0] == '\'':
			kind = StringToken
		case t.kind == grammar.SQLParserWORD, word[0] == '"', word[0] == '`':
			kind = NameToken
		case isNumber(t.kind):
			kind = NumberToken
		}
		tokens = append(tokens, Token{kind, int(t.start), int(t.end)})
	}
	return tokens
}

func isNumber(kind int32) bool {
	return kind == grammar.SQLParserINTEGER || kind == grammar.SQLParserDECIMAL || kind == grammar.SQLParserFLOAT
}
