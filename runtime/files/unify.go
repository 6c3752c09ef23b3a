package files

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Unify returns the narrowest type that holds the values of both a and b.
// Failing all else, that is VARCHAR.
func Unify(a, b vec.Type) vec.Type {
	if a.ID > b.ID {
		a, b = b, a
	}
	switch {
	case a.ID == vec.Null || a.Equal(b):
		return b
	case a.IsNumeric() && b.IsNumeric():
		return unifyNumbers(a, b)
	case a.ID == vec.Varchar && b.ID == vec.Blob, isInstant(a) && isInstant(b):
		return b
	case a.ID != b.ID:
		return vec.Varchar.Type()
	case a.ID == vec.List:
		return vec.ListOf(Unify(a.Elem(), b.Elem()))
	}
	return vec.Type{ID: a.ID, Fields: MergeFields(a.Fields, b.Fields)}
}

func isInstant(t vec.Type) bool {
	return t.ID == vec.Date || t.ID == vec.Timestamp || t.ID == vec.TimestampTZ
}

func unifyNumbers(a, b vec.Type) vec.Type {
	switch {
	case a.Kind() == vec.FloatKind || b.Kind() == vec.FloatKind:
		return vec.Double.Type()
	case b.ID == vec.Decimal:
		scale := int(max(a.Scale, b.Scale))
		return vec.DecimalOf(min(max(wholeDigits(a), wholeDigits(b))+scale, vec.MaxDecimalDigits), scale)
	}
	for _, t := range []vec.Type{b, a, vec.SmallInt.Type(), vec.Integer.Type(), vec.BigInt.Type()} {
		if holdsIntegers(t, a) && holdsIntegers(t, b) {
			return t
		}
	}
	return vec.HugeInt.Type()
}

// wholeDigits returns the most digits that an exact number has before its point.
func wholeDigits(t vec.Type) int {
	switch t.ID {
	case vec.Decimal:
		return int(t.Precision - t.Scale)
	case vec.HugeInt:
		return vec.MaxDecimalDigits
	case vec.UBigInt:
		return 20
	}
	digits := 0
	for _, hi := t.Range(); hi > 0; hi /= 10 {
		digits++
	}
	return digits
}

// holdsIntegers reports whether every value of inner is one of outer, as both are held.
func holdsIntegers(outer, inner vec.Type) bool {
	if outer.Kind() != vec.IntKind || inner.Kind() != vec.IntKind {
		return outer.ID == vec.HugeInt || outer.ID == vec.UBigInt && inner.ID >= vec.UTinyInt
	}
	lo, hi := outer.Range()
	innerLo, innerHi := inner.Range()
	return lo <= innerLo && innerHi <= hi
}

// MergeFields unifies the fields of the same name, in any letter case, and puts b's others after a's.
func MergeFields(a, b []vec.Field) []vec.Field {
	merged := slices.Clone(a)
	for i, position := range Positions(b, a) {
		if position < 0 {
			merged = append(merged, vec.Field{Name: b[i].Name, Type: b[i].Type})
		} else {
			merged[position].Type = Unify(merged[position].Type, b[i].Type)
		}
	}
	return merged
}

// Positions finds each wanted field among others by name, in any letter case
// if no name is exactly the same and the match is not wanted under its own. It gives -1 for those that are missing.
func Positions(wanted, among []vec.Field) []int {
	exact, folded := make(map[string]int, len(among)), make(map[string]int, len(among))
	for i, f := range slices.Backward(among) {
		exact[f.Name], folded[strings.ToLower(f.Name)] = i+1, i+1
	}
	for _, f := range wanted {
		if lower := strings.ToLower(f.Name); exact[f.Name] == folded[lower] {
			delete(folded, lower)
		}
	}
	positions := make([]int, len(wanted))
	for i, f := range wanted {
		if positions[i] = exact[f.Name] - 1; positions[i] < 0 {
			positions[i] = folded[strings.ToLower(f.Name)] - 1
		}
	}
	return positions
}

// settle makes text of the columns and members whose type no value has shown.
func settle(fields []vec.Field) []vec.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		t := &fields[i].Type
		if t.Fields = settle(t.Fields); t.ID == vec.Null {
			t.ID = vec.Varchar
		}
	}
	return fields
}
