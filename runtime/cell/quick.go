package cell

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// quickLoop parses texts for as long as they have their type's usual spelling, and returns how many did.
type quickLoop func(texts []string, out []int64) int

func (p *Parser) quickLoop() quickLoop {
	switch t := p.Type; {
	case t.IsInteger() && t.Kind() == vec.IntKind:
		return p.quickIntegers
	case t.ID == vec.Double:
		return p.quickDoubles
	case t.ID == vec.Decimal && t.Kind() == vec.IntKind:
		return p.quickDecimals
	case t.ID == vec.Date:
		return quickDates
	case p.isTimestamp():
		return quickTimestamps
	}
	return nil
}

func (p *Parser) quickIntegers(texts []string, out []int64) int {
	lo, hi := p.Type.Range()
	for i, s := range texts {
		digits, sign := cutSign(s)
		x, ok := wholeNumber(digits)
		if x *= sign; !ok || x < lo || x > hi || digits[0] == '0' && len(digits) > 1 {
			return i
		}
		out[i] = x
	}
	return len(texts)
}

func (p *Parser) quickDoubles(texts []string, out []int64) int {
	comma := p.Notation.has(commaMark)
	for i, s := range texts {
		digits, sign := cutSign(s)
		x, decimals, ok := scaledDigits(digits, comma)
		if !ok || x > 1<<53 && (comma || decimals == 0 || x >= powersOfTen[doubleDigits]) {
			return i
		}
		// If both numbers are exact as doubles, their quotient is rounded once.
		value := float64(sign) * float64(x) / float64(powersOfTen[decimals])
		if x > 1<<53 {
			value, _ = strconv.ParseFloat(s, 64) // which cannot fail on such digits
		}
		out[i] = int64(math.Float64bits(value))
	}
	return len(texts)
}

func (p *Parser) quickDecimals(texts []string, out []int64) int {
	comma, scale := p.Notation.has(commaMark), int(p.Type.Scale)
	for i, s := range texts {
		digits, sign := cutSign(s)
		x, decimals, ok := scaledDigits(digits, comma)
		if !ok || decimals > scale || x >= powersOfTen[int(p.Type.Precision)-scale+decimals] {
			return i
		}
		out[i] = sign * x * powersOfTen[scale-decimals]
	}
	return len(texts)
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

func cutSign(s string) (digits string, sign int64) {
	if s != "" && s[0] == '-' {
		return s[1:], -1
	}
	return s, 1
}

const eachByte = 0x0101010101010101

// wholeNumber returns the value of s if it is all digits and fits.
func wholeNumber(s string) (int64, bool) {
	if len(s) == 0 || len(s) > len("9223372036854775807") {
		return 0, false
	}
	var x, faults uint64
	for ; len(s) >= 8; s = s[8:] {
		digits := binary.LittleEndian.Uint64(vec.AsBytes(s)) ^ '0'*eachByte
		faults |= overNine(digits)
		// Each product joins neighbours: digits into pairs, pairs into fours, and fours into eight.
		digits = digits * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
		digits = digits * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
		x = x*1e8 + digits*(10000<<32+1)>>32
	}
	for i := range len(s) {
		digit := uint64(s[i] ^ '0')
		faults |= (digit + 6) &^ 15
		x = x*10 + digit
	}
	return int64(x), faults == 0 && int64(x) >= 0
}

// overNine is not 0 if any byte of a word is above 9.
func overNine(digits uint64) uint64 { return (digits + 6*eachByte | digits) & (0xF0 * eachByte) }

// scaledDigits reads digits with at most one decimal mark among them, as x / 10^decimals.
func scaledDigits(s string, comma bool) (x int64, decimals int, ok bool) {
	mark := byte('.')
	if comma {
		mark = ','
	}
	if len(s) == 0 || len(s) > vec.ShortDecimalDigits+1 || s[0] == mark || s[0] == '0' && len(s) > 1 && s[1] != mark {
		return 0, 0, false
	}
	for i := range len(s) {
		if digit := s[i] - '0'; digit <= 9 {
			x = x*10 + int64(digit)
		} else if s[i] == mark && decimals == 0 && i < len(s)-1 {
			decimals = len(s) - 1 - i
		} else {
			return 0, 0, false
		}
	}
	return x, decimals, decimals > 0 || len(s) <= vec.ShortDecimalDigits
}

func isoDate(s string) (int64, bool) {
	if len(s) != isoDateLength || s[4] != '-' || s[7] != '-' || s[0]-'1' > 8 {
		return 0, false
	}
	return spell.ParseDate(s)
}

func quickDates(texts []string, out []int64) int {
	for i, s := range texts {
		days, ok := isoDate(s)
		if !ok {
			return i
		}
		out[i] = days
	}
	return len(texts)
}

func quickTimestamps(texts []string, out []int64) int {
	const secondsEnd = len("2006-01-02 15:04:05")
	var day string // neighbours mostly share it
	var midnight int64
	for i, s := range texts {
		if len(s) < secondsEnd || s[isoDateLength] != ' ' && s[isoDateLength] != 'T' {
			return i
		}
		if s[:isoDateLength] != day {
			days, ok := isoDate(s[:isoDateLength])
			if !ok {
				return i
			}
			day, midnight = s[:isoDateLength], days*civil.Day
		}
		micros, ok := clockMicros(s[isoDateLength+1:])
		if !ok {
			return i
		}
		out[i] = midnight + micros
	}
	return len(texts)
}

// clockMicros reads HH:MM:SS, and perhaps up to six decimals and a Z.
func clockMicros(s string) (int64, bool) {
	const zeros, colons = 0x30303A30303A3030, 0x0000FF0000FF0000
	digits := binary.LittleEndian.Uint64(vec.AsBytes(s)) ^ zeros
	pairs := digits*10 + digits>>8
	hours, minutes, seconds := int64(uint8(pairs)), int64(uint8(pairs>>24)), int64(uint8(pairs>>48))
	micros := hours*civil.Hour + minutes*civil.Minute + seconds*civil.Second
	ok := overNine(digits)|digits&colons == 0 && hours < 24 && minutes < 60 && seconds < 60
	if s = s[8:]; s != "" && s[len(s)-1] == 'Z' {
		s = s[:len(s)-1]
	}
	if s == "" {
		return micros, ok
	}
	decimals, isNumber := wholeNumber(s[1:])
	if !isNumber || s[0] != '.' || len(s) > 7 {
		return 0, false
	}
	return micros + decimals*powersOfTen[7-len(s)], ok
}
