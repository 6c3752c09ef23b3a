package store

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// coder gives a column of text a sorted dictionary. It numbers texts as they
// are added, and turns the numbers into codes once it has them all.
type coder struct {
	numbers map[string]uint32
	rows    []uint32 // the number of each row's text, counting from 1; 0 for NULL

	// The numbers of the entries of the last dictionary seen, or 0 where not yet known.
	source     *vec.Dict
	translated []uint32

	dict  *vec.Dict
	codes []int64 // by number
}

func newCoder(rows int) *coder {
	return &coder{numbers: map[string]uint32{}, rows: make([]uint32, 0, rows)}
}

func (c *coder) add(v *vec.Vector) {
	// Translating pays unless the dictionary dwarfs the column.
	translate := v.Dict != nil && len(v.Dict.Values) <= cap(c.rows)
	if translate && v.Dict != c.source {
		c.source, c.translated = v.Dict, make([]uint32, len(v.Dict.Values))
	}
	for i := range v.Len() {
		var number uint32
		switch {
		case v.IsNull(i):
		case translate:
			if number = c.translated[v.Ints[i]]; number == 0 {
				number = c.number(v.Dict.Values[v.Ints[i]])
				c.translated[v.Ints[i]] = number
			}
		default:
			number = c.number(v.Texts()[i])
		}
		c.rows = append(c.rows, number)
	}
}

func (c *coder) number(text string) uint32 {
	number := c.numbers[text]
	if number == 0 {
		number = uint32(len(c.numbers) + 1)
		c.numbers[text] = number
	}
	return number
}

// finish makes the dictionary, and returns the number of distinct texts.
func (c *coder) finish() int {
	type entry struct {
		text   string
		number uint32
	}
	entries := make([]entry, 0, len(c.numbers))
	for text, number := range c.numbers {
		entries = append(entries, entry{text, number})
	}
	c.numbers = nil
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })

	values := make([]string, max(1, len(entries)))
	c.codes = make([]int64, len(entries)+1)
	for code, e := range entries {
		values[code], c.codes[e.number] = e.text, int64(code)
	}
	c.dict = &vec.Dict{Values: values, Sorted: true, Joined: join(values, nil)}
	readTexts(values, c.dict.Joined, nil)
	return len(entries)
}

// next makes out hold the codes of the next n rows.
func (c *coder) next(out *vec.Vector, n int) {
	codes := out.MakeCodes(n, c.dict)
	for i, number := range c.rows[:n] {
		codes[i] = c.codes[number]
	}
	c.rows = c.rows[n:]
}

func dictSize(d *vec.Dict) int64 {
	const stringBytes = 16
	size := stringBytes*len(d.Values) + 8*len(d.Joined.Starts)
	for _, s := range d.Values {
		size += len(s)
	}
	return int64(size)
}
