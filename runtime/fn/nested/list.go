// Package nested has the functions of lists and maps. They work on the encoding
// that package vec describes, where elements compare as their bytes do, so one
// function serves every type of element.
package nested

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errNoStep = vec.Fault("the step of a slice cannot be 0")

func split(list string) []vec.Element { return slices.Collect(vec.Elements(list)) }

func join(elements []vec.Element) string {
	var list []byte
	for _, e := range elements {
		list = append(list, e...)
	}
	return vec.AsString(list)
}

// keep returns the elements that pass a test.
func keep(list string, passes func(vec.Element) bool) string {
	var kept []byte
	for e := range vec.Elements(list) {
		if passes(e) {
			kept = append(kept, e...)
		}
	}
	return vec.AsString(kept)
}

// Position returns where an element first occurs, from 1.
func Position(list, element string) (int64, bool) {
	var position int64
	for e := range vec.Elements(list) {
		if position++; e == vec.Element(element) {
			return position, true
		}
	}
	return 0, false
}

// Contains reports whether an element occurs. It gives vec.ErrNull for NULL.
func Contains(list, element string) (bool, error) {
	if vec.Element(element).IsNull() {
		return false, vec.ErrNull
	}
	_, found := Position(list, element)
	return found, nil
}

// span turns inclusive positions, which count from 1 or back from -1, into offsets among n things.
func span(first, last, n int64) (start, end int64) {
	if first < 0 {
		first += n + 1
	}
	if last < 0 {
		last += n + 1
	}
	start = min(max(first, 1)-1, n)
	return start, max(min(last, n), start)
}

func skip(list string, n int64) string {
	for range n {
		_, list = vec.NextElement(list)
	}
	return list
}

// Slice returns the elements from one position to another, both included.
func Slice(list string, first, last int64) string {
	start, end := span(first, last, fn.ElementCount(list))
	list = skip(list, start)
	return list[:len(list)-len(skip(list, end-start))]
}

// SliceText is Slice for the characters of a text.
func SliceText(s string, first, last int64) string {
	start, end := span(first, last, fn.Length(s))
	return fn.Substring(s, start+1, end-start)
}

// SliceBy is Slice that takes one element in every step. A negative step goes backwards.
func SliceBy(list string, first, last, step int64) (string, error) {
	if step == 0 {
		return "", errNoStep
	}
	if step < 0 {
		list = Reverse(Slice(list, last, first))
	} else {
		list = Slice(list, first, last)
	}
	at := int64(-1)
	return keep(list, func(vec.Element) bool { at++; return at%step == 0 }), nil
}

// Take returns n elements from a position, which counts from 1 or back from -1.
func Take(list string, position, n int64) (string, bool) {
	count := fn.ElementCount(list)
	if position < -count || n <= 0 {
		return "", n >= 0
	}
	rest := Slice(list, position, -1)
	return Slice(rest, 1, n), position != 0
}

// Reverse returns the elements last to first.
func Reverse(list string) string {
	reversed, end := make([]byte, len(list)), len(list)
	for e := range vec.Elements(list) {
		end -= copy(reversed[end-len(e):], e)
	}
	return vec.AsString(reversed)
}

// Compact drops the NULLs.
func Compact(list string) string { return keep(list, func(e vec.Element) bool { return !e.IsNull() }) }

// Remove drops each occurrence of an element. It gives vec.ErrNull for NULL.
func Remove(list, element string) (string, error) {
	if vec.Element(element).IsNull() {
		return "", vec.ErrNull
	}
	return keep(list, func(e vec.Element) bool { return e != vec.Element(element) }), nil
}

// Sort orders the elements.
func Sort(list string, descending, nullsFirst bool) string {
	elements := split(list)
	slices.Sort(elements)
	firstNull, _ := slices.BinarySearch(elements, vec.NullElement)
	values, nulls := elements[:firstNull], elements[firstNull:]
	if descending {
		slices.Reverse(values)
	}
	if nullsFirst {
		return join(nulls) + join(values)
	}
	return join(elements)
}

// Flatten joins the lists in a list, passing over NULL.
func Flatten(lists string) string {
	flat := make([]byte, 0, len(lists))
	for list := range vec.Elements(lists) {
		flat = append(flat, list.Value().Str...)
	}
	return vec.AsString(flat)
}

// Zip makes a struct of the first elements of some lists, then of the second, and so on. NULLs fill out the shorter.
func Zip(lists string) string {
	var rests []string
	for list := range vec.Elements(lists) {
		rests = append(rests, list.Value().Str)
	}
	var zipped []byte
	for slices.ContainsFunc(rests, func(rest string) bool { return rest != "" }) {
		zipped = vec.OpenNested(zipped)
		for i := range rests {
			e := vec.NullElement
			if rests[i] != "" {
				e, rests[i] = vec.NextElement(rests[i])
			}
			zipped = append(zipped, e...)
		}
		zipped = vec.CloseNested(zipped)
	}
	return vec.AsString(zipped)
}

// Join is fn.JoinList, except that a list of nothing but NULLs has no text.
func Join(texts, separator string) (string, bool) {
	return fn.JoinList(texts, separator), texts == "" || strings.TrimLeft(texts, string(vec.NullElement)) != ""
}
