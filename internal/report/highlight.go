package report

import (
	"go/scanner"
	"go/token"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
)

// span is a piece of text, and the class that colours it.
type span struct{ Class, Text string }

// spanner cuts a text into spans.
type spanner struct {
	text  string
	at    int
	spans []span
}

// mark gives a class to a range that comes after those before it.
func (s *spanner) mark(class string, start, end int) {
	if class != "" {
		s.spans = append(s.spans, span{"", s.text[s.at:start]}, span{class, s.text[start:end]})
		s.at = end
	}
}

func (s *spanner) finish() []span { return append(s.spans, span{"", s.text[s.at:]}) }

var sqlClasses = map[ast.TokenKind]string{ast.KeywordToken: "kw", ast.NumberToken: "num", ast.StringToken: "str", ast.CommentToken: "note"}

func sqlSpans(sql string) []span {
	s := spanner{text: sql}
	for _, t := range ast.Tokens(sql) {
		s.mark(sqlClasses[t.Kind], t.Start, t.End)
	}
	return s.finish()
}

var goClasses = map[token.Token]string{token.INT: "num", token.FLOAT: "num", token.STRING: "str", token.CHAR: "str", token.COMMENT: "note"}

func goSpans(source string) []span {
	s, file := spanner{text: source}, token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(source), nil, scanner.ScanComments)
	for {
		pos, kind, text := tokens.Scan()
		if kind == token.EOF {
			return s.finish()
		}
		class := goClasses[kind]
		if kind.IsKeyword() {
			class = "kw"
		}
		s.mark(class, file.Offset(pos), file.Offset(pos)+len(text))
	}
}

var diffClasses = map[byte]string{'+': "added", '-': "removed", '@': "note"}

func diffSpans(diff string) (spans []span) {
	for line := range strings.Lines(diff) {
		spans = append(spans, span{diffClasses[line[0]], line})
	}
	return spans
}
