package nested

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

type set map[vec.Element]bool

func setOf(list string) set {
	s := set{}
	for e := range vec.Elements(list) {
		s[e] = true
	}
	return s
}

// add reports whether e is new.
func (s set) add(e vec.Element) bool {
	isNew := !s[e]
	s[e] = true
	return isNew
}

// Except returns the first occurrence of each element of a that b lacks. NULL is an element like any other.
func Except(a, b string) string { return keep(a, setOf(b).add) }

// Union returns the first occurrence of each element of a and then b.
func Union(a, b string) string { return Except(a+b, "") }

// Distinct returns the first occurrence of each element that is not NULL.
func Distinct(list string) string { return Except(list, string(vec.NullElement)) }

// Intersect returns the Distinct elements of a that b has too.
func Intersect(a, b string) string {
	inB := setOf(b)
	return keep(Distinct(a), func(e vec.Element) bool { return inB[e] })
}

// HasAny reports whether the lists share an element that is not NULL.
func HasAny(a, b string) bool { return Intersect(a, b) != "" }

// HasAll reports whether a has every element of b that is not NULL.
func HasAll(a, b string) bool { return Except(Compact(b), a) == "" }
