// Package cell finds the types of values that files hold as text, and parses them.
// A guessed type never changes a value: what it would alter stays text.
package cell

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

// class is a set of facts about a text, or about all the texts of a column.
type class uint32

const (
	missing class = 1 << iota // a word such as NA
	boolean
	integer
	longInteger // too long for a DOUBLE
	hugeInteger // too long for a BIGINT
	fraction
	longFraction // too long for a DOUBLE
	scientific
	nonFinite
	date
	timestamp
	zoned
	clock
	text

	// These show a file's notation.
	pointMark
	commaMark
	dayFirst
	monthFirst

	// These depend on it.
	pointOrGroup // 1.234
	commaOrGroup // 1,234
	looseGroups  // 1.234.567 or 1 234, which could as well be an address or a telephone number
	eitherOrder  // 03/04/2026
)

const (
	evidence     = pointMark | commaMark | dayFirst | monthFirst
	doubts       = pointOrGroup | commaOrGroup | looseGroups | eitherOrder
	exactNumbers = integer | longInteger | hugeInteger | fraction | longFraction
	numbers      = exactNumbers | scientific | nonFinite
	instants     = date | timestamp | zoned
)

// Notation settles the spellings that can be read in two ways. The zero value settles none.
type Notation struct{ known class }

// NotationOptions are the options that NotationOf reads.
var NotationOptions = []string{"decimal_separator", "date_order"}

// NotationOf returns the notation that options ask for.
func NotationOf(options files.Options) (n Notation, err error) {
	for i, choices := range [][2]string{{".", ","}, {"dmy", "mdy"}} {
		name := NotationOptions[i]
		switch choice, given := options[name]; {
		case strings.EqualFold(choice, choices[0]):
			n.known |= pointMark << (2 * i)
		case strings.EqualFold(choice, choices[1]):
			n.known |= commaMark << (2 * i)
		case given:
			return n, fmt.Errorf("option %s must be '%s' or '%s', not %q", name, choices[0], choices[1], choice)
		}
	}
	return n, nil
}

func (n Notation) has(c class) bool { return n.known&c != 0 }

// settle replaces the doubts that the notation answers, and drops the evidence.
func (n Notation) settle(c class) class {
	replace := func(doubt, answer class) {
		if c&doubt != 0 {
			c = c&^doubt | answer
		}
	}
	switch {
	case n.has(commaMark):
		replace(pointOrGroup|looseGroups, integer)
		replace(commaOrGroup, fraction)
	case n.has(pointMark):
		replace(commaOrGroup, integer)
	}
	replace(pointOrGroup, fraction)
	replace(looseGroups, text)
	if n.has(dayFirst | monthFirst) {
		replace(eitherOrder, 0)
	}
	return c &^ evidence
}

// read classifies text that is trimmed and not empty, and spells it as a cast expects.
func (n Notation) read(s string) (string, class) {
	if plain, c := n.readNumber(s); c != text {
		return plain, c
	}
	if c := classOfWord(s); c != text {
		return s, c
	}
	return n.readMoment(s)
}

func classOfWord(s string) class {
	if len(s) > len("-infinity") {
		return text
	}
	switch strings.ToLower(s) {
	case "", "na", "n/a", "#n/a", "null", "none", `\n`:
		return missing
	case "true", "false":
		return boolean
	case "nan", "-nan", "inf", "-inf", "+inf", "infinity", "-infinity", "+infinity":
		return nonFinite
	}
	return text
}

// IsPlaceholder reports whether s is a word that stands in for a number, such as NA or Infinity.
func IsPlaceholder(s string) bool { return classOfWord(s)&(missing|nonFinite) != 0 }

// Trim drops the spaces and tabs around s.
func Trim(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}

// cutDigits splits s after the digits that it starts with.
func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return s[:n], s[n:]
}
