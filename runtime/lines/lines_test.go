package lines_test

import (
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/lines"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func TestEveryLineIsARow(t *testing.T) {
	f := texttest.File{Format: lines.Format, Text: "a,\"b\r\n\n c"}
	f.Check(t, "value VARCHAR\na,\"b\n\n c")
	if got, err := f.Read(t).Rewrite(lines.Format, nil); got != "a,\"b\n\n c\n" {
		t.Errorf("written as %q, %v", got, err)
	}
	f.Text = strings.Repeat("\n", 2*vec.BatchSize+1)
	if got := len(f.Read(t).Rows); got != len(f.Text) {
		t.Errorf("%d rows from %d lines", got, len(f.Text))
	}
}

func TestDeclaredColumn(t *testing.T) {
	f := texttest.File{Format: lines.Format, Text: "1\n\n", Columns: []vec.Field{{Name: "n", Type: vec.Integer.Type()}}}
	f.Check(t, "n INTEGER\n1\n∅")
	f.Text += "x"
	f.Check(t, `f:3:1: column n: "x" does not fit INTEGER`)
}
