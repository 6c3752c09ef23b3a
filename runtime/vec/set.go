package vec

// Set holds the constants of a long IN list.
type Set struct {
	kind  Kind
	ints  map[int64]bool
	wides map[Int128]bool
	texts map[string]bool
}

// NewSet returns the set of values, which have the given kind and are not NULL.
func NewSet(kind Kind, values ...Value) *Set {
	s := &Set{kind, map[int64]bool{}, map[Int128]bool{}, map[string]bool{}}
	for _, v := range values {
		switch kind {
		case IntKind:
			s.ints[v.Int] = true
		case FloatKind:
			s.ints[FloatKey(v.Float())] = true
		case WideKind:
			s.wides[v.Wide()] = true
		case IntervalKind:
			s.wides[v.Period().Key()] = true
		case TextKind:
			s.texts[v.Str] = true
		}
	}
	return s
}

// SetOfList returns the set of the elements of a list that holds no NULL.
func SetOfList(kind Kind, list string) *Set {
	var values []Value
	for list != "" {
		var e Element
		e, list = NextElement(list)
		values = append(values, e.Value())
	}
	return NewSet(kind, values...)
}

// Has reports whether v is in the set.
func (s *Set) Has(v Value) bool {
	switch s.kind {
	case IntKind:
		return s.ints[v.Int]
	case FloatKind:
		return s.ints[FloatKey(v.Float())]
	case WideKind:
		return s.wides[v.Wide()]
	case IntervalKind:
		return s.wides[v.Period().Key()]
	}
	return s.texts[v.Str]
}
