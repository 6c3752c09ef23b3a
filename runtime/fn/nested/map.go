package nested

import (
	"iter"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	errUnpaired     = vec.Fault("a map needs as many values as keys")
	errNullKey      = vec.Fault("a map's key cannot be NULL")
	errDuplicateKey = vec.Fault("a map's keys must all differ")
)

// entries gives each key and its value.
func entries(m string) iter.Seq2[vec.Element, vec.Element] {
	return func(yield func(key, value vec.Element) bool) {
		for entry := range vec.Elements(m) {
			if key, value := vec.NextElement(entry.Text()); !yield(key, vec.Element(value)) {
				return
			}
		}
	}
}

// Map pairs a list of keys with a list of values.
func Map(keys, values string) (string, error) {
	if fn.ElementCount(keys) != fn.ElementCount(values) {
		return "", errUnpaired
	}
	return MapOfEntries(Zip(vec.AsString(vec.AppendNested(vec.AppendNested(nil, keys), values))))
}

// MapOfEntries checks that a list of pairs is a map.
func MapOfEntries(pairs string) (string, error) {
	if Count(pairs) != fn.ElementCount(pairs) {
		return "", errNullKey
	}
	seen := set{}
	for key := range entries(pairs) {
		if key.IsNull() {
			return "", errNullKey
		}
		if !seen.add(key) {
			return "", errDuplicateKey
		}
	}
	return pairs, nil
}

// Keys lists a map's keys.
func Keys(m string) string {
	var keys []byte
	for key := range entries(m) {
		keys = append(keys, key...)
	}
	return vec.AsString(keys)
}

// Values lists a map's values.
func Values(m string) string {
	var values []byte
	for _, value := range entries(m) {
		values = append(values, value...)
	}
	return vec.AsString(values)
}

// Lookup returns the list of just the value for a key, which is an element, or an empty list.
func Lookup(m, wanted string) string {
	for key, value := range entries(m) {
		if key == vec.Element(wanted) {
			return string(value)
		}
	}
	return ""
}

// Merge makes one map of a list of them, if any is not NULL. A key keeps its first place and takes its last value.
func Merge(maps string) (string, bool) {
	var merged []vec.Element
	places := map[vec.Element]int{}
	for entry := range vec.Elements(Flatten(maps)) {
		key, _ := vec.NextElement(entry.Text())
		if place, seen := places[key]; seen {
			merged[place] = entry
		} else {
			places[key], merged = len(merged), append(merged, entry)
		}
	}
	return join(merged), Count(maps) > 0
}
