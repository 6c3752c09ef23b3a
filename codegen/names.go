package codegen

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
)

// namer hands out the identifiers of one scope.
type namer map[string]int

// fresh returns name, with a number if it is taken or means something in Go.
func (n namer) fresh(name string) string {
	candidate := name
	for n[candidate] > 0 || token.IsKeyword(candidate) || types.Universe.Lookup(candidate) != nil {
		n[name] = max(n[name], 1) + 1
		candidate = name + strconv.Itoa(n[name])
	}
	n[candidate]++
	return candidate
}

func (n namer) reserve(names ...string) {
	for _, name := range names {
		n[name]++
	}
}

// maxNameWords keeps the name of an unaliased expression short.
const maxNameWords = 4

// unexported makes a lowerCamelCase identifier from the ASCII words of a SQL name.
func unexported(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		words = append([]string{"v"}, words...)
	}
	id := strings.ToLower(words[0])
	for _, word := range words[1:min(len(words), maxNameWords)] {
		id += strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
	}
	return id
}

// lastWord returns the end of a Go name: "Pattern" of "NewPattern".
func lastWord(name string) string {
	return name[max(0, strings.LastIndexFunc(name, unicode.IsUpper)):]
}

func exported(name string) string {
	id := unexported(name)
	return strings.ToUpper(id[:1]) + id[1:]
}
