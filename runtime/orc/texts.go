package orc

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// sum adds up lengths, or fails and gives 0 if they are past the limit.
func (s *stripe) sum(lengths []int64) (total int) {
	for _, length := range lengths {
		if total += int(length); uint64(length) > maxExpandedBytes || total > maxExpandedBytes {
			s.fail(errTooLarge)
			return 0
		}
	}
	return total
}

// texts decodes strings that lie end to end in a stream.
func (s *stripe) texts(n *node, kind int) decoder {
	data, lengthRuns := s.stream(n, kind), s.unsigned(n, lengthStream)
	var buffer []int64
	return func(rows int, out *vec.Vector) {
		lengths, texts := vec.Sized(&buffer, rows), out.MakeTexts(rows)
		lengthRuns.read(lengths)
		rest := vec.AsString(data.take(s.sum(lengths)))
		if s.err != nil {
			return
		}
		checked := n.typ.ID == vec.Varchar
		valid := !checked || utf8.ValidString(rest)
		for i, length := range lengths {
			if checked && rest != "" && !utf8.RuneStart(rest[0]) {
				valid = false
			}
			texts[i], rest = rest[:length], rest[length:]
		}
		if !valid {
			s.fail(damaged("a string is not UTF-8"))
		}
	}
}

// codes decodes strings that are in a dictionary, and leaves them as codes.
func (s *stripe) codes(n *node) decoder {
	dict, data := s.dictionary(n), s.unsigned(n, dataStream)
	return func(rows int, out *vec.Vector) {
		data.read(out.MakeCodes(rows, dict))
		if lo, hi := simd.MinMax(out.Ints); lo < 0 || hi >= int64(len(dict.Values)) {
			s.fail(damaged("a value is not in its dictionary"))
		}
	}
}

// dictionary reads a batch at a time, so that it grows with the entries that there are, and not with the stated number.
func (s *stripe) dictionary(n *node) *vec.Dict {
	const entryBytes = 24 // in Values and Starts
	decode, entries := s.texts(n, dictionaryStream), vec.Vector{Kind: vec.TextKind}
	var joined strings.Builder
	starts := []int{0}
	for left := s.encodings[n.id].size(encodingDictionarySize); left > 0; left -= vec.BatchSize {
		if decode(int(min(left, vec.BatchSize)), &entries); joined.Len()+entryBytes*len(starts) > maxExpandedBytes {
			s.fail(errTooLarge)
		}
		if s.err != nil {
			return &vec.Dict{}
		}
		for _, entry := range entries.Strs {
			joined.WriteString(entry)
			starts = append(starts, joined.Len())
		}
	}
	dict := &vec.Dict{Values: make([]string, len(starts)-1), Sorted: true, Joined: vec.Joined{Bytes: joined.String(), Starts: starts}}
	for i := range dict.Values {
		dict.Values[i] = dict.Joined.At(i)
		dict.Sorted = dict.Sorted && (i == 0 || dict.Values[i-1] < dict.Values[i])
	}
	return dict
}
