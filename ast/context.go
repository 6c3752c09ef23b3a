package ast

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

// bracket is an open bracket, CASE, or the < of a nested type.
type bracket struct {
	at          int  // index of the token
	startsQuery bool // only parentheses stand between it and a query
	holdsData   bool // it is an IN list or a row of VALUES
	afterData   bool // the last bracket inside it held data
	lambdaNext  bool // the next -> belongs to a lambda
}

// marker settles, in one pass over a statement's tokens, what would cost the parser
// unbounded lookahead. It also bounds nesting, and so the parser's recursion.
type marker struct {
	*builder
	open []bracket
}

func (b *builder) markContext() {
	m, counted := marker{builder: b}, 0
	for i := range b.tokens {
		if m.isPlainWord(i) {
			b.tokens[i].kind = grammar.SQLParserWORD
		}
		m.track(i)
		if kind := b.kind(i); kind != grammar.SQLParserDATUM && kind != grammar.SQLParserCOMMA {
			if counted++; counted > MaxTokens {
				b.fail(b.tokenLoc(&b.tokens[i]), "statement has more tokens than the limit of %d", MaxTokens)
			}
		}
	}
}

func (b *builder) kind(i int) int32 {
	if i < 0 || i >= len(b.tokens) {
		return antlr.TokenEOF
	}
	return b.tokens[i].kind
}

// isPlainWord reports whether a keyword stands where it can only be a name.
func (m *marker) isPlainWord(i int) bool {
	next := m.kind(i + 1)
	switch kind := m.kind(i); {
	case !isKeyword(kind):
		return false
	case m.kind(i-1) == grammar.SQLParserDOT:
		return true
	case kind == grammar.SQLParserARRAY:
		return next != grammar.SQLParserOPEN_BRACKET && next != grammar.SQLParserLESS
	case kind == grammar.SQLParserINTERVAL:
		signedOrParameter := next == grammar.SQLParserMINUS || next == grammar.SQLParserCOLON
		return !isNumber(next) && !slices.Contains(intervalStarts, next) && (!signedOrParameter || m.kind(i+3) != grammar.SQLParserTIME_UNIT)
	default:
		return slices.Contains(keywordsBeforeParenthesis, kind) && next != grammar.SQLParserOPEN
	}
}

var (
	keywordsBeforeParenthesis = []int32{
		grammar.SQLParserCAST, grammar.SQLParserTRY_CAST, grammar.SQLParserEXTRACT, grammar.SQLParserPOSITION,
		grammar.SQLParserSUBSTRING, grammar.SQLParserTRIM, grammar.SQLParserVALUES,
	}
	intervalStarts = []int32{
		grammar.SQLParserSTRING, grammar.SQLParserOPEN, grammar.SQLParserDOLLAR_PARAMETER, grammar.SQLParserQUESTION_MARK,
	}
	nestedTypes = []int32{grammar.SQLParserARRAY, grammar.SQLParserMAP, grammar.SQLParserSTRUCT, grammar.SQLParserROW}
	afterQuery  = []int32{
		grammar.SQLParserUNION, grammar.SQLParserINTERSECT, grammar.SQLParserEXCEPT, grammar.SQLParserORDER,
		grammar.SQLParserLIMIT, grammar.SQLParserOFFSET, grammar.SQLParserFETCH,
	}
	// higherOrder lists, less any list_ or array_, the functions where -> makes a lambda and does not read JSON.
	beforeQuery = []int32{grammar.SQLParserEXISTS, grammar.SQLParserANY, grammar.SQLParserSOME, grammar.SQLParserALL}
	higherOrder = []string{"transform", "apply", "filter", "reduce", "aggregate", "forall", "zip_with"}
)

func (m *marker) track(i int) {
	previous, top := m.kind(i-1), m.top()
	switch m.kind(i) {
	case grammar.SQLParserOPEN, grammar.SQLParserOPEN_BRACKET, grammar.SQLParserOPEN_BRACE, grammar.SQLParserCASE:
		m.push(i)
	case grammar.SQLParserLESS:
		if slices.Contains(nestedTypes, previous) {
			m.push(i)
		}
	case grammar.SQLParserGREATER:
		m.popIf(grammar.SQLParserLESS)
	case grammar.SQLParserEND:
		if previous != grammar.SQLParserCOLON {
			m.popIf(grammar.SQLParserCASE)
		}
	case grammar.SQLParserCLOSE, grammar.SQLParserCLOSE_BRACKET, grammar.SQLParserCLOSE_BRACE:
		m.close(i)
	case grammar.SQLParserSELECT, grammar.SQLParserWITH, grammar.SQLParserFROM, grammar.SQLParserVALUES:
		if previous == grammar.SQLParserOPEN && m.kind(i-2) != grammar.SQLParserTRIM {
			m.tokens[top.at].kind, top.startsQuery, top.holdsData = grammar.SQLParserSUBQUERY, true, false
		}
	case grammar.SQLParserINTEGER, grammar.SQLParserDECIMAL, grammar.SQLParserFLOAT, grammar.SQLParserSTRING,
		grammar.SQLParserTRUE, grammar.SQLParserFALSE, grammar.SQLParserNULL:
		if top.holdsData && m.isWholeItem(i) {
			m.tokens[i].kind = grammar.SQLParserDATUM
		}
	case grammar.SQLParserCOLON:
		if previous == grammar.SQLParserOPEN_BRACKET && !m.startsParameter(i) {
			m.tokens[i].kind = grammar.SQLParserOPEN_START
		}
	case grammar.SQLParserCOMMA:
		top.lambdaNext = true
	case grammar.SQLParserARROW:
		if top.lambdaNext && m.takesLambda(top.at-1) {
			m.tokens[i].kind = grammar.SQLParserLAMBDA_ARROW
		}
		top.lambdaNext = false
	}
}

func (m *marker) isWholeItem(i int) bool {
	previous, next := m.kind(i-1), m.kind(i+1)
	return (previous == grammar.SQLParserOPEN || previous == grammar.SQLParserCOMMA) &&
		(next == grammar.SQLParserCLOSE || next == grammar.SQLParserCOMMA)
}

func (m *marker) startsParameter(colon int) bool {
	next := m.tokens[colon+1]
	return next.lexed == grammar.SQLParserWORD && next.start == m.tokens[colon].end
}

// top returns the innermost bracket, or one at no token.
func (m *marker) top() *bracket {
	if len(m.open) == 0 {
		m.open = append(m.open, bracket{at: -1})
	}
	return &m.open[len(m.open)-1]
}

func (m *marker) push(i int) {
	if len(m.open) > MaxNesting {
		m.fail(m.tokenLoc(&m.tokens[i]), "brackets and CASE nest deeper than the limit of %d", MaxNesting)
	}
	previous := m.kind(i - 1)
	nextRow := previous == grammar.SQLParserCOMMA && m.kind(i-2) == grammar.SQLParserCLOSE && m.top().afterData
	m.open = append(m.open, bracket{at: i, holdsData: nextRow || previous == grammar.SQLParserIN || previous == grammar.SQLParserVALUES})
}

func (m *marker) popIf(kind int32) bool {
	matches := m.kind(m.top().at) == kind
	if matches {
		m.open = m.open[:len(m.open)-1]
	}
	return matches
}

// close tells ((SELECT 1) UNION ...), a query, from ((SELECT 1) + ...), which is not.
func (m *marker) close(i int) {
	for m.popIf(grammar.SQLParserCASE) || m.popIf(grammar.SQLParserLESS) {
		continue // these turned out to be a name and a comparison
	}
	inner := *m.top()
	m.open = m.open[:len(m.open)-1]
	outer := m.top()
	outer.afterData = inner.holdsData
	if inner.startsQuery && outer.at == inner.at-1 && m.kind(outer.at) == grammar.SQLParserOPEN {
		outer.startsQuery = true
		doubled := m.kind(i+1) == grammar.SQLParserCLOSE && slices.Contains(beforeQuery, m.kind(outer.at-1))
		if doubled || slices.Contains(afterQuery, m.kind(i+1)) {
			m.tokens[outer.at].kind, outer.holdsData = grammar.SQLParserSUBQUERY, false
		}
	}
}

func (m *marker) takesLambda(function int) bool {
	if function < 0 {
		return false
	}
	name := strings.ToLower(m.tokens[function].in(m.source.Text))
	return slices.Contains(higherOrder, strings.TrimPrefix(strings.TrimPrefix(name, "list_"), "array_"))
}
