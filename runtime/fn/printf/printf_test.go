package printf

import (
	"testing"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Any format gives an error or valid text.
func FuzzFill(f *testing.F) {
	f.Add("%-+5d %#08.3G %.1s %1$c%%", false, int64(-1), 0.5)
	f.Add("{:é^9,x} {:.0} {}{{", true, int64(-1<<63), 1e300)
	types := vec.StructOf(vec.Field{Type: vec.BigInt.Type()}, vec.Field{Type: vec.Double.Type()}, vec.Field{Type: vec.Varchar.Type()})
	f.Fuzz(func(t *testing.T, format string, braces bool, n int64, x float64) {
		arguments := vec.AppendText(vec.AppendFloat(vec.AppendInt(nil, n), x), "été")
		text, err := Fill(format, string(arguments), types, NewTemplate("", braces))
		if err == nil && utf8.ValidString(format) && !utf8.ValidString(text) {
			t.Errorf("%q gave %q", format, text)
		}
	})
}
