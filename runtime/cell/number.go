package cell

import (
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// A DOUBLE holds any integer of exactDigits, and doubleDigits are enough to spell any DOUBLE.
	exactDigits, doubleDigits = 15, 17
	// telephoneDigits after a plus sign are not taken for a number.
	telephoneDigits = 7
)

// groupMarks may stand between thousands.
var groupMarks = []string{",", ".", " ", "'", "’", "\u00a0", "\u202f"}

// readNumber reads a number with either decimal mark, and perhaps with its thousands in groups.
func (n Notation) readNumber(s string) (string, class) {
	sign, unsigned := "", s
	if s[0] == '-' || s[0] == '+' {
		sign, unsigned = s[:1], s[1:]
	} else if rest, ok := strings.CutPrefix(s, "−"); ok {
		sign, unsigned = "-", rest
	}
	whole, rest := cutDigits(unsigned)
	if len(whole) > 1 && whole[0] == '0' || rest == "" && (whole == "" || sign == "+" && len(whole) >= telephoneDigits) {
		return s, text
	}
	var c class
	plain := s
	if rest != "" && whole != "" && len(whole) <= 3 && whole != "0" {
		whole, rest, c = n.joinGroups(whole, rest)
	}
	if strings.HasPrefix(rest, ",") {
		if c&pointMark != 0 || whole == "" {
			return s, text
		}
		rest, c = "."+rest[1:], c&^looseGroups|commaMark
	} else if strings.HasPrefix(rest, ".") {
		if c&commaMark != 0 {
			return s, text
		}
		c = c&^looseGroups | pointMark
	}
	if c&looseGroups != 0 {
		c = looseGroups
	} else if c&doubts != 0 {
		c &= doubts
	}
	if c&^pointMark != 0 || len(sign)+len(whole)+len(rest) != len(s) {
		plain = sign + whole + rest
	}
	size := classOfNumber(plain, whole, rest)
	switch {
	case size == text || c&pointMark != 0 && n.has(commaMark) || c&commaMark != 0 && n.has(pointMark):
		return s, text
	case c&doubts != 0 && size&(integer|fraction) != 0:
		return plain, c
	}
	return plain, c | size
}

// joinGroups moves groups of three digits from rest to whole, and tells what their mark shows.
func (n Notation) joinGroups(whole, rest string) (string, string, class) {
	for _, mark := range groupMarks {
		digits, after, groups := "", rest, 0
		for strings.HasPrefix(after, mark) {
			group, tail := cutDigits(after[len(mark):])
			if len(group) != 3 {
				break
			}
			digits, after, groups = digits+group, tail, groups+1
		}
		alone := groups == 1 && after == ""
		switch {
		case groups == 0 || after != "" && after[0] != '.' && after[0] != ',':
			continue
		case alone && mark == "." && !n.has(commaMark):
			return whole, rest, pointOrGroup
		case alone && mark == "," && !n.has(pointMark):
			return whole, rest, commaOrGroup
		case mark == ",":
			return whole + digits, after, pointMark
		case mark == ".":
			return whole + digits, after, commaMark | looseGroups
		}
		return whole + digits, after, looseGroups
	}
	return whole, rest, 0
}

// classOfNumber classifies a number that has a decimal point, if any. Rest is what follows its whole part.
func classOfNumber(plain, whole, rest string) class {
	if rest == "" {
		return classOfInteger(plain, len(whole))
	}
	decimals := ""
	if rest[0] == '.' {
		if decimals, rest = cutDigits(rest[1:]); decimals == "" {
			return text
		}
	}
	switch {
	case rest != "":
		return classOfScientific(plain, whole+decimals, rest)
	case len(whole)+len(decimals) <= doubleDigits || len(strings.Trim(whole+decimals, "0")) <= doubleDigits && len(whole) <= doubleDigits:
		return fraction
	}
	if x, err := strconv.ParseFloat(plain, 64); err == nil && strings.HasSuffix(strconv.FormatFloat(x, 'f', len(decimals), 64), whole+"."+decimals) {
		return fraction
	}
	return longFraction
}

func classOfInteger(plain string, digits int) class {
	switch {
	case digits <= exactDigits:
		return integer
	case digits > vec.MaxDecimalDigits:
		return text
	}
	x, err := strconv.ParseInt(plain, 10, 64)
	switch {
	case err != nil:
		return hugeInteger
	case -1<<53 <= x && x <= 1<<53:
		return integer
	}
	return longInteger
}

func classOfScientific(plain, digits, exponent string) class {
	if digits == "" || exponent[0]|0x20 != 'e' || strings.Contains(exponent, "_") {
		return text
	}
	x, err := strconv.ParseFloat(plain, 64)
	if err != nil || x == 0 && strings.Trim(digits, "0") != "" {
		return text
	}
	return scientific
}

// digitCounts returns the numbers of digits before and after the point of a plain number.
func digitCounts(plain string) (whole, decimals int) {
	before, after, _ := strings.Cut(strings.TrimLeft(plain, "+-"), ".")
	return len(before), len(after)
}
