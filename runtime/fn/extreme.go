package fn

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// either returns a if it wins, and otherwise b, passing over one that is NULL.
func either[T any](a T, aNull bool, b T, bNull, aWins bool) (T, error) {
	switch {
	case aNull && bNull:
		return a, vec.ErrNull
	case bNull || aWins && !aNull:
		return a, nil
	}
	return b, nil
}

// LeastBool returns the lesser of two BOOLEANs.
func LeastBool(a bool, aNull bool, b bool, bNull bool) (bool, error) {
	return either(a, aNull, b, bNull, !a && b)
}

// GreatestBool returns the greater of two BOOLEANs.
func GreatestBool(a bool, aNull bool, b bool, bNull bool) (bool, error) {
	return either(a, aNull, b, bNull, !b && a)
}

// LeastInt returns the lesser of two values of IntKind.
func LeastInt(a int64, aNull bool, b int64, bNull bool) (int64, error) {
	return either(a, aNull, b, bNull, a < b)
}

// GreatestInt returns the greater of two values of IntKind.
func GreatestInt(a int64, aNull bool, b int64, bNull bool) (int64, error) {
	return either(a, aNull, b, bNull, b < a)
}

// LeastFloat returns the lesser of two values of FloatKind.
func LeastFloat(a float64, aNull bool, b float64, bNull bool) (float64, error) {
	return either(a, aNull, b, bNull, vec.FloatKey(a) < vec.FloatKey(b))
}

// GreatestFloat returns the greater of two values of FloatKind.
func GreatestFloat(a float64, aNull bool, b float64, bNull bool) (float64, error) {
	return either(a, aNull, b, bNull, vec.FloatKey(b) < vec.FloatKey(a))
}

// LeastWide returns the lesser of two values of WideKind.
func LeastWide(a vec.Int128, aNull bool, b vec.Int128, bNull bool) (vec.Int128, error) {
	return either(a, aNull, b, bNull, a.Less(b))
}

// GreatestWide returns the greater of two values of WideKind.
func GreatestWide(a vec.Int128, aNull bool, b vec.Int128, bNull bool) (vec.Int128, error) {
	return either(a, aNull, b, bNull, b.Less(a))
}

// LeastPeriod returns the lesser of two INTERVALs.
func LeastPeriod(a vec.Period, aNull bool, b vec.Period, bNull bool) (vec.Period, error) {
	return either(a, aNull, b, bNull, a.Key().Less(b.Key()))
}

// GreatestPeriod returns the greater of two INTERVALs.
func GreatestPeriod(a vec.Period, aNull bool, b vec.Period, bNull bool) (vec.Period, error) {
	return either(a, aNull, b, bNull, b.Key().Less(a.Key()))
}

// LeastText returns the lesser of two values of TextKind.
func LeastText(a string, aNull bool, b string, bNull bool) (string, error) {
	return either(a, aNull, b, bNull, a < b)
}

// GreatestText returns the greater of two values of TextKind.
func GreatestText(a string, aNull bool, b string, bNull bool) (string, error) {
	return either(a, aNull, b, bNull, b < a)
}
