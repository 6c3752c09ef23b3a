package ast

// Type is a type as written. T[] and ARRAY<T> are "list" with one unnamed field,
// a "map" has two, and a "struct" has named ones.
type Type struct {
	Loc
	// Name is in lower case and one word: DOUBLE PRECISION is "double", CHARACTER VARYING
	// is "varchar" and TIMESTAMP WITH TIME ZONE is "timestamptz". Other aliases are kept.
	Name   string
	Params []int // as in DECIMAL(10, 2)
	Fields []TypeField
}

// TypeField is a part of a nested type.
type TypeField struct {
	Name Ident
	Type *Type
}
