// Package naming converts between the names of Go and those of SQL.
package naming

import (
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// words splits a name at all but letters and digits, and where a capital starts a word: HTTPCode is HTTP and Code.
func words(name string) (all []string) {
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(part), 0
		isLower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
		for i := 1; i < len(runes); i++ {
			isPlural := isLower(i+1) && runes[i+1] == 's' && !isLower(i+2) // as in IDs
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || isLower(i+1) && !isPlural) {
				all, start = append(all, strings.ToLower(string(runes[start:i]))), i
			}
		}
		all = append(all, strings.ToLower(string(runes[start:])))
	}
	return all
}

// Snake returns the SQL name of a Go name: UserID is user_id.
func Snake(name string) string { return strings.Join(words(name), "_") }

var initialisms = strings.Fields("api cpu csv html http id ip json sku sql uri url utc uuid xml")

func capitalized(word string) string {
	if stem := strings.TrimSuffix(word, "s"); slices.Contains(initialisms, stem) {
		return strings.ToUpper(stem) + word[len(stem):]
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// maxWords keeps the name of an unaliased expression short.
const maxWords = 8

func joined(words []string) (id string) {
	for _, word := range words[:min(len(words), maxWords)] {
		id += capitalized(word)
	}
	return id
}

// Exported returns an exported Go identifier for any text: user_id is UserID.
func Exported(name string) string {
	id := joined(words(name))
	if !token.IsExported(id) {
		return "X" + id
	}
	return id
}

// Unexported returns an unexported Go identifier, or a keyword, for any text: user_id is userID.
func Unexported(name string) string {
	all := words(name)
	if len(all) > 0 {
		if first, _ := utf8.DecodeRuneInString(all[0]); unicode.IsLetter(first) && !unicode.IsUpper(first) {
			return all[0] + joined(all[1:])
		}
	}
	return "x" + joined(all)
}
