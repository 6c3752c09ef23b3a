// Package recode writes bytes and numbers as text, and reads them back.
package recode

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Hex writes each byte as two hexadecimal digits.
func Hex(s string) string { return strings.ToUpper(hex.EncodeToString(vec.AsBytes(s))) }

// FromHex inverts Hex. The first digit may stand alone.
func FromHex(s string) (string, bool) {
	bytes, err := hex.DecodeString(strings.Repeat("0", len(s)%2) + s)
	return vec.AsString(bytes), err == nil
}

// Digits writes the bits of x, so many to a digit.
func Digits(x, bits int64) string { return strings.ToUpper(strconv.FormatUint(uint64(x), 1<<bits)) }

// WideDigits is Digits for 128 bits.
func WideDigits(x vec.Int128, bits int64) string {
	low := Digits(int64(x.Lo), bits)
	if x.Hi == 0 {
		return low
	}
	return Digits(x.Hi, bits) + strings.Repeat("0", int(64/bits)-len(low)) + low
}

// Base64 writes bytes in base 64.
func Base64(s string) string { return base64.StdEncoding.EncodeToString(vec.AsBytes(s)) }

// FromBase64 inverts Base64.
func FromBase64(s string) (string, bool) {
	bytes, err := base64.StdEncoding.DecodeString(s)
	return vec.AsString(bytes), err == nil
}

// Text returns bytes as text, if they are UTF-8.
func Text(s string) (string, bool) { return s, utf8.ValidString(s) }

// URL escapes all but the characters that a URL never reserves.
func URL(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

// FromURL inverts URL. A % that starts no escape stays as it is.
func FromURL(s string) (string, bool) {
	plain := make([]byte, 0, len(s))
	for ; s != ""; s = s[1:] {
		c := s[0]
		if c == '%' && len(s) > 2 {
			if code, err := strconv.ParseUint(s[1:3], 16, 8); err == nil {
				c, s = byte(code), s[2:]
			}
		}
		plain = append(plain, c)
	}
	return Text(vec.AsString(plain))
}
