package ast

import (
	"context"
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// abort is the panic that carries the first error out of the parser or the builder.
type abort struct{ err error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.err
	default:
		panic(r)
	}
}

func stopIfDone(ctx context.Context) {
	if err := ctx.Err(); err != nil {
		panic(abort{err})
	}
}

func (b *builder) fail(at Loc, format string, args ...any) {
	panic(abort{diag.Errorf(at.Span, format, args...)})
}

func (b *builder) unsupported(at Loc, what string) { b.fail(at, "%s is not supported", what) }

// bail ends a parse at its first syntax error.
type bail struct {
	*antlr.DefaultErrorStrategy
	builder *builder
	input   *tokenStream
}

func (s *bail) ReportError(antlr.Parser, antlr.RecognitionException) {
	s.builder.syntaxError(s.input.furthest, "")
}

func (s *bail) RecoverInline(p antlr.Parser) antlr.Token {
	expected := ""
	if s.input.next == s.input.furthest {
		expected = describeExpected(p.GetExpectedTokens())
	}
	s.builder.syntaxError(s.input.furthest, expected)
	return nil
}

// describeExpected names a name, or the one token that would have fitted.
func describeExpected(set *antlr.IntervalSet) string {
	intervals := set.GetIntervals()
	if slices.ContainsFunc(intervals, func(i antlr.Interval) bool { return i.Contains(grammar.SQLParserQUOTED_NAME) }) {
		return "; expected a name"
	}
	if len(intervals) != 1 || intervals[0].Length() != 1 || intervals[0].Start == antlr.TokenEOF {
		return ""
	}
	kind, vocabulary := intervals[0].Start, &grammar.SQLParserStaticData
	if isKeyword(int32(kind)) {
		return "; expected " + vocabulary.SymbolicNames[kind]
	}
	if kind < len(vocabulary.LiteralNames) && vocabulary.LiteralNames[kind] != "" {
		return "; expected " + strings.ReplaceAll(vocabulary.LiteralNames[kind], "'", `"`)
	}
	return ""
}

func (b *builder) syntaxError(i int, hint string) {
	b.refuseUnsupported(i)
	at := b.tokenLoc(&b.tokens[i])
	text := at.Span.Text()
	switch kind := b.kind(i); {
	case kind == grammar.SQLParserUNCLOSED && text[0] == '/':
		b.fail(at, "syntax error: this comment is never closed")
	case kind == grammar.SQLParserUNCLOSED:
		b.fail(at, "syntax error: this quote is never closed")
	case kind == grammar.SQLParserSUBQUERY && i > 0 && strings.EqualFold(b.tokens[i-1].in(b.source.Text), "array"):
		b.fail(at, "ARRAY of a query is not supported; select list(x ORDER BY ...) in a subquery")
	case kind == antlr.TokenEOF:
		b.fail(at, "syntax error at the end of the statement%s", hint)
	case kind == grammar.SQLParserWORD && i == 0:
		hint = diag.Suggest(text, statementWords)
	}
	b.fail(at, "syntax error at %.40q%s", text, hint)
}

var statementWords = []string{"SELECT", "CREATE", "INSERT", "EXPLAIN", "DESCRIBE", "EXECUTE", "PREPARE", "WITH", "COPY"}

// unsupportedPhrases are the marks of SQL that other engines have and the grammar lacks.
var unsupportedPhrases = slices.Concat(unsupportedWords, strings.Split(
	"UPDATE,DELETE,MERGE,ALTER,TRUNCATE,BEGIN,START TRANSACTION,COMMIT,ROLLBACK,GRANT,REVOKE,USE,ATTACH,DETACH,"+
		"INSTALL,LOAD,PRAGMA,CALL,VACUUM,CHECKPOINT,SUMMARIZE,EXPORT,IMPORT,RESET,REFRESH,MSCK,COMMENT ON,"+
		"CREATE SCHEMA,CREATE DATABASE,CREATE SEQUENCE,CREATE TYPE,CREATE MACRO,CREATE FUNCTION,CREATE TRIGGER,"+
		"CREATE UNIQUE INDEX,CREATE MATERIALIZED VIEW,DROP SCHEMA,DROP DATABASE,DROP INDEX,CASCADE,"+
		"SHOW DATABASES,SHOW COLUMNS,SHOW CREATE,SHOW PARTITIONS,INSERT OVERWRITE,INSERT OR,ON CONFLICT,"+
		"DEFAULT,CHECK,REFERENCES,FOREIGN KEY,GENERATED,CLUSTERED BY,ROW FORMAT SERDE,INPUTFORMAT,"+
		"BY NAME,YEAR TO MONTH,DAY TO,HOUR TO,MINUTE TO,SORT BY,CLUSTER BY,DISTRIBUTE BY,WITH TIES,FOR UPDATE,BETWEEN SYMMETRIC,RENAME,"+
		"LIKE ANY,LIKE ALL,MATCH_RECOGNIZE", ","))

// refuseUnsupported fails if the token that the parser stopped at is part of such a phrase.
func (b *builder) refuseUnsupported(stop int) {
	for _, phrase := range unsupportedPhrases {
		words := strings.Fields(phrase)
		for first := max(stop-len(words)+1, 0); first <= stop && first+len(words) <= len(b.tokens); first++ {
			tokens := b.tokens[first : first+len(words)]
			if slices.EqualFunc(tokens, words, func(t token, word string) bool { return strings.EqualFold(t.in(b.source.Text), word) }) {
				b.unsupported(b.tokenLoc(&tokens[0]).through(b.tokenLoc(&tokens[len(words)-1])), phrase)
			}
		}
	}
}
