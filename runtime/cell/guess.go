package cell

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Guess gathers what the values of one column say about its type.
type Guess struct {
	seen            class
	whole, decimals int    // the most digits before and after a point
	doubtful        string // a value that can be read in two ways
}

// Add takes in a value of a file that does not tell numbers from text.
func (g *Guess) Add(s string, n Notation) {
	if s == "" || g.seen&text != 0 || g.addsNothing(s) {
		return
	}
	if s = Trim(s); s == "" {
		g.seen |= missing
		return
	}
	plain, c := n.read(s)
	if c&(exactNumbers|doubts) != 0 {
		whole, decimals := digitCounts(plain)
		g.whole, g.decimals = max(g.whole, whole), max(g.decimals, decimals)
	}
	if c&(commaOrGroup|eitherOrder) != 0 && g.doubtful == "" {
		g.doubtful = strings.Clone(s)
	}
	g.seen |= c
}

// addsNothing quickly tells most values that are like those before, so that a whole file can be gone through.
func (g *Guess) addsNothing(s string) bool {
	var out [1]int64
	switch {
	case g.seen&timestamp != 0:
		return s[len(s)-1] != 'Z' && quickTimestamps([]string{s}, out[:]) == 1
	case g.seen&date != 0:
		return quickDates([]string{s}, out[:]) == 1
	}
	digits, _ := cutSign(s)
	_, decimals, ok := scaledDigits(digits, false)
	switch whole := len(digits) - decimals - min(decimals, 1); {
	case !ok || whole > g.whole || decimals > g.decimals:
		return false
	case decimals == 0:
		return g.seen&integer != 0 && whole <= exactDigits || g.seen&longInteger != 0
	default:
		return g.seen&fraction != 0 && g.seen&pointMark != 0 && whole+decimals <= doubleDigits
	}
}

// AddString takes in a value that its file marks as text. Only ISO dates and placeholders are more than that.
func (g *Guess) AddString(s string) {
	switch {
	case g.seen&text != 0:
	case s == "":
		g.seen |= missing
	case IsPlaceholder(s) || len(s) >= isoDateLength && s[4] == '-' && s[7] == '-' && s == Trim(s):
		g.Add(s, Notation{})
	default:
		g.seen |= text
	}
}

// OnlyPlaceholders reports whether there are values, and all are words such as NA.
// That makes a column text, unless values of some type are still to come.
func (g *Guess) OnlyPlaceholders() bool { return g.seen != 0 && g.seen&^(missing|nonFinite) == 0 }

// guessable lists types from narrow to wide, with the values that each holds unchanged.
var guessable = []struct {
	id    vec.ID
	holds class
}{
	{vec.Boolean, boolean},
	{vec.BigInt, integer | longInteger},
	{vec.HugeInt, integer | longInteger | hugeInteger},
	{vec.Double, integer | fraction | scientific | nonFinite},
	{vec.Decimal, exactNumbers},
	{vec.Date, date},
	{vec.Timestamp, date | timestamp},
	{vec.TimestampTZ, instants},
	{vec.Time, clock},
}

// Type returns the narrowest type that holds the values, which is vec.Null if there are only placeholders or none.
func (g *Guess) Type(n Notation) vec.Type {
	if g.seen == 0 || g.OnlyPlaceholders() {
		return vec.Null.Type()
	}
	seen := n.settle(g.seen) &^ missing
	for _, t := range guessable {
		switch {
		case seen&^t.holds != 0:
		case t.id != vec.Decimal:
			return t.id.Type()
		case g.whole+g.decimals <= vec.MaxDecimalDigits:
			return vec.DecimalOf(vec.MaxDecimalDigits, g.decimals)
		}
	}
	return vec.Varchar.Type()
}

// typed reports whether some notation makes the column more than text.
func (g *Guess) typed() bool {
	seen := g.seen &^ (evidence | missing)
	return seen&^(numbers|doubts&^eitherOrder) == 0 || seen&^(instants|eitherOrder) == 0
}

// Doubt explains why a column is text only for want of a notation, or else is empty.
func (g *Guess) Doubt(n Notation) string {
	if !g.typed() {
		return ""
	}
	return explainDoubt(g.doubtful, n.settle(g.seen))
}

func explainDoubt(s string, c class) string {
	switch {
	case c&commaOrGroup != 0:
		return spell.Quote(s) + " can be read in two ways; set the option decimal_separator to ',' or '.'"
	case c&eitherOrder != 0:
		return spell.Quote(s) + " can be read in two ways; set the option date_order to 'dmy' or 'mdy'"
	}
	return ""
}

// Learn returns the notation with what a file's columns agree on.
func (n Notation) Learn(columns []Guess) Notation {
	var shown class
	for i := range columns {
		if columns[i].typed() {
			shown |= columns[i].seen
		}
	}
	for _, pair := range []class{pointMark | commaMark, dayFirst | monthFirst} {
		if !n.has(pair) && shown&pair != pair {
			n.known |= shown & pair
		}
	}
	return n
}

// Look is what a value seems to be, taken alone.
type Look uint8

// The looks.
const (
	Blank Look = iota // empty, or a placeholder
	Word
	Typed
)

// LookOf returns the look of s.
func LookOf(s string) Look {
	var g Guess
	switch g.Add(s, Notation{}); {
	case g.seen&text != 0:
		return Word
	case g.seen == 0 || g.OnlyPlaceholders():
		return Blank
	}
	return Typed
}
