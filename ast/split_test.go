package ast

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

func split(t *testing.T, text string) (sources []*diag.Source) {
	t.Helper()
	for splitter := NewSplitter("q.sql", strings.NewReader(text)); ; {
		next, err := splitter.Next()
		if errors.Is(err, io.EOF) {
			return sources
		} else if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, next)
	}
}

func TestSplitterAgreesWithLexer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{";", ";", "'", `"`, "`", "-", "--", "/", "*", "/*", "*/", "\n", "a", ">", "+"}
	for range 20_000 {
		text := ""
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		var got, want []int
		end := 0
		for _, s := range split(t, text+" a") {
			end += len(s.Text)
			got = append(got, end)
		}
		for _, token := range Tokens(text + " a") {
			if token.End == len(text)+2 || text[token.Start] == ';' {
				want = append(want, token.End)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: split at %v, want %v", text, got, want)
		}
	}
}

func TestSplitterKeepsPositions(t *testing.T) {
	_, err := Parse(t.Context(), split(t, "SELECT 1;\nSELECT 'é'; SELECT 2; SELECT )")[3])
	if want := "q.sql:2:30: "; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want an error at %s", err, want)
	}
}

func TestSplitterDoesNotReadAhead(t *testing.T) {
	input := io.MultiReader(strings.NewReader("SELECT 1;"), iotest.ErrReader(io.ErrNoProgress))
	if got, err := NewSplitter("", input).Next(); err != nil || got.Text != "SELECT 1;" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSplitterLimit(t *testing.T) {
	_, err := NewSplitter("", strings.NewReader(strings.Repeat("a", MaxStatementBytes+1))).Next()
	if err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{"": false, "SELECT 1; -- done": true, "SELECT ';": false, "SELECT 1; SELECT": false} {
		if got := Complete(text); got != want {
			t.Errorf("Complete(%q) = %v", text, got)
		}
	}
}

func TestTokens(t *testing.T) {
	got := Tokens("select é+1 /**/ 'a")
	want := []Token{{KeywordToken, 0, 6}, {NameToken, 7, 9}, {SymbolToken, 9, 10}, {NumberToken, 10, 11}, {CommentToken, 12, 16}, {StringToken, 17, 19}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
