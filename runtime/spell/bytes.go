package spell

import (
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// AppendBlob appends bytes, with \xHH for quotes, backslashes and all that is not printable ASCII.
func AppendBlob(dst []byte, blob string) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range []byte(blob) {
		if c < ' ' || c > '~' || c == '\\' || c == '\'' || c == '"' {
			dst = append(dst, '\\', 'x', digits[c>>4], digits[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// ParseBlob reads ASCII text with \xHH escapes.
func ParseBlob(s string) (string, bool) {
	blob := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c > 0x7f || c == '\\' && (len(s) < i+4 || s[i+1] != 'x') {
			return "", false
		}
		if c == '\\' {
			escaped, err := strconv.ParseUint(s[i+2:i+4], 16, 8)
			if err != nil {
				return "", false
			}
			c, i = byte(escaped), i+3
		}
		blob = append(blob, c)
	}
	return vec.AsString(blob), true
}

// AppendUUID appends a UUID in its usual five groups.
func AppendUUID(dst []byte, id vec.Int128) []byte {
	halves := [2]uint64{uint64(id.Hi ^ math.MinInt64), id.Lo}
	for i := range 32 {
		if i == 8 || i == 12 || i == 16 || i == 20 {
			dst = append(dst, '-')
		}
		dst = append(dst, "0123456789abcdef"[halves[i/16]>>(60-i%16*4)&15])
	}
	return dst
}

// ParseUUID reads 32 hexadecimal digits, with any hyphens and perhaps in braces.
func ParseUUID(s string) (vec.Int128, bool) {
	if inner, ok := enclosed(s, '{', '}'); ok {
		s = inner
	}
	if s = strings.ReplaceAll(s, "-", ""); len(s) != 32 {
		return vec.Int128{}, false
	}
	hi, hiErr := strconv.ParseUint(s[:16], 16, 64)
	lo, loErr := strconv.ParseUint(s[16:], 16, 64)
	return vec.Int128{Lo: lo, Hi: int64(hi) ^ math.MinInt64}, hiErr == nil && loErr == nil
}
