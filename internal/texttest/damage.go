package texttest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Expect compares what a file gives with want. Of an error, want need be only the end.
func (f File) Expect(t *testing.T, want string) {
	t.Helper()
	r := f.Read(t)
	if got := r.String(); got != want && (r.Err == nil || !strings.HasSuffix(got, want)) {
		t.Errorf("got:\n%.2000s\nwant:\n%.2000s", got, want)
	}
}

// CheckSound fails unless a file gives an error that names it, or values that are valid for their types.
func (f File) CheckSound(t *testing.T) {
	r := f.Read(t)
	if text := r.String(); r.Err != nil && !strings.HasPrefix(text, "f:") {
		t.Fatalf("the error of %q does not name the file: %s", f.Text, text)
	}
	for _, row := range r.Rows {
		for i, v := range row {
			typ := r.Fields[i].Type
			lo, hi := typ.Range()
			if !v.Null && (typ.ID == vec.Varchar && !utf8.ValidString(v.Str) || typ.Kind() == vec.IntKind && (v.Int < lo || v.Int > hi)) {
				t.Fatalf("%q gives %v as a %s", f.Text, v, typ)
			}
		}
	}
}

// CheckDamage runs CheckSound with each of a file's bytes changed in turn, and with the file cut off there.
func (f File) CheckDamage(t *testing.T) {
	whole := f.Text
	for i := range len(whole) {
		changed := string([]byte{whole[i] ^ 1<<(i%8)})
		for _, f.Text = range []string{whole[:i], whole[:i] + changed + whole[i+1:], whole[:i] + "\xff" + whole[i+1:]} {
			f.CheckSound(t)
		}
	}
}
