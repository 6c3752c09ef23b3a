package fn

import (
	"math"
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Add returns a + b, where that cannot overflow.
func Add(a, b int64) int64 { return a + b }

// Subtract returns a - b, where that cannot overflow.
func Subtract(a, b int64) int64 { return a - b }

// Multiply returns a * b, where that cannot overflow.
func Multiply(a, b int64) int64 { return a * b }

// AddBigInt returns a + b, and whether a BIGINT holds it.
func AddBigInt(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// SubtractBigInt returns a - b, and whether a BIGINT holds it.
func SubtractBigInt(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MultiplyBigInt returns a * b, and whether a BIGINT holds it.
func MultiplyBigInt(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int64(lo), int64(hi)-a>>63&b-b>>63&a == int64(lo)>>63
}

// MultiplyDecimal returns a * b, and whether it has at most 18 digits.
func MultiplyDecimal(a, b int64) (int64, bool) {
	const most = 1e18 - 1
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	lo, carry := bits.Add64(lo, most, 0)
	return a * b, int64(hi+carry) == a>>63&b+b>>63&a && lo <= 2*most
}

// AddInteger returns a + b, and whether an INTEGER holds it.
func AddInteger(a, b int64) (int64, bool) { return a + b, a+b == int64(int32(a+b)) }

// SubtractInteger returns a - b, and whether an INTEGER holds it.
func SubtractInteger(a, b int64) (int64, bool) { return a - b, a-b == int64(int32(a-b)) }

// MultiplyInteger returns a * b, and whether an INTEGER holds it.
func MultiplyInteger(a, b int64) (int64, bool) { return a * b, a*b == int64(int32(a*b)) }

// AddSmallInt returns a + b, and whether a SMALLINT holds it.
func AddSmallInt(a, b int64) (int64, bool) { return a + b, a+b == int64(int16(a+b)) }

// SubtractSmallInt returns a - b, and whether a SMALLINT holds it.
func SubtractSmallInt(a, b int64) (int64, bool) { return a - b, a-b == int64(int16(a-b)) }

// MultiplySmallInt returns a * b, and whether a SMALLINT holds it.
func MultiplySmallInt(a, b int64) (int64, bool) { return a * b, a*b == int64(int16(a*b)) }

// AddTinyInt returns a + b, and whether a TINYINT holds it.
func AddTinyInt(a, b int64) (int64, bool) { return a + b, a+b == int64(int8(a+b)) }

// SubtractTinyInt returns a - b, and whether a TINYINT holds it.
func SubtractTinyInt(a, b int64) (int64, bool) { return a - b, a-b == int64(int8(a-b)) }

// MultiplyTinyInt returns a * b, and whether a TINYINT holds it.
func MultiplyTinyInt(a, b int64) (int64, bool) { return a * b, a*b == int64(int8(a*b)) }

// AddUInteger returns a + b, and whether a UINTEGER holds it.
func AddUInteger(a, b int64) (int64, bool) { return a + b, a+b == int64(uint32(a+b)) }

// SubtractUInteger returns a - b, and whether a UINTEGER holds it.
func SubtractUInteger(a, b int64) (int64, bool) { return a - b, a-b == int64(uint32(a-b)) }

// MultiplyUInteger returns a * b, and whether a UINTEGER holds it.
func MultiplyUInteger(a, b int64) (int64, bool) { return a * b, a*b == int64(uint32(a*b)) }

// AddUSmallInt returns a + b, and whether a USMALLINT holds it.
func AddUSmallInt(a, b int64) (int64, bool) { return a + b, a+b == int64(uint16(a+b)) }

// SubtractUSmallInt returns a - b, and whether a USMALLINT holds it.
func SubtractUSmallInt(a, b int64) (int64, bool) { return a - b, a-b == int64(uint16(a-b)) }

// MultiplyUSmallInt returns a * b, and whether a USMALLINT holds it.
func MultiplyUSmallInt(a, b int64) (int64, bool) { return a * b, a*b == int64(uint16(a*b)) }

// AddUTinyInt returns a + b, and whether a UTINYINT holds it.
func AddUTinyInt(a, b int64) (int64, bool) { return a + b, a+b == int64(uint8(a+b)) }

// SubtractUTinyInt returns a - b, and whether a UTINYINT holds it.
func SubtractUTinyInt(a, b int64) (int64, bool) { return a - b, a-b == int64(uint8(a-b)) }

// MultiplyUTinyInt returns a * b, and whether a UTINYINT holds it.
func MultiplyUTinyInt(a, b int64) (int64, bool) { return a * b, a*b == int64(uint8(a*b)) }

// The ways in which division fails.
const (
	ErrDivisionByZero   = vec.Fault("division by zero")
	errDivisionOverflow = vec.Fault("overflow in division")
)

// Quotient returns a / b, truncated, for b other than 0 and -1.
func Quotient(a, b int64) int64 { return a / b }

// Remainder returns a % b, for b other than 0.
func Remainder(a, b int64) int64 { return a % b }

// QuotientChecked is Quotient for any b.
func QuotientChecked(a, b int64) (int64, error) {
	if b == 0 {
		return 0, ErrDivisionByZero
	}
	if b == -1 && a == math.MinInt64 {
		return 0, errDivisionOverflow
	}
	return a / b, nil
}

// RemainderChecked is Remainder, and whether b is other than 0.
func RemainderChecked(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	return a % b, true
}

// Negate returns -x, and whether that is from lo to hi.
func Negate(x, lo, hi int64) (int64, bool) { return -x, x != math.MinInt64 && lo <= -x && -x <= hi }

// Abs returns the magnitude of x, and whether that is at most hi.
func Abs(x, hi int64) (int64, bool) {
	x = max(x, -x)
	return x, uint64(x) <= uint64(hi)
}

// NegateDecimal returns -x.
func NegateDecimal(x int64) int64 { return -x }

// AbsDecimal returns the magnitude of x.
func AbsDecimal(x int64) int64 { return max(x, -x) }
