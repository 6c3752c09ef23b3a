package function

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	one, two, three := takes(varchar), takes(varchar, varchar), takes(varchar, varchar, varchar)
	counted, padded := takes(varchar, bigint), takes(varchar, bigint, varchar).defaulting(logical.Varchar(" "))
	register("Text",
		row("||", "Joins texts or lists. Other values become text, and NULL gives NULL.", "'a' || 1", "a1",
			takes(anything, anything).builds(concatenate)),
		row("concat", "Joins values as text, passing over NULL.", "concat('a', NULL, 1)", "a1", takes(anything, anything).repeated().builds(concat)),
		row("length len char_length character_length", "Number of characters.", "length('été')", "3", one.gives(bigint, total1(fn.Length))),
		row("substring substr", "Characters from a position, which counts from 1 or back from -1.", "substring('héllo', 2, 3)", "éll",
			takes(varchar, bigint, bigint).gives(varchar, total3(fn.Substring)), counted.gives(varchar, total2(fn.SubstringFrom))),
		row("left", "The first n characters, or all but the last -n.", "left('héllo', 2)", "hé", counted.gives(varchar, total2(fn.Left))),
		row("right", "The last n characters, or all but the first -n.", "right('héllo', -1)", "éllo", counted.gives(varchar, total2(fn.Right))),
		row("upper ucase", "Converts to upper case.", "upper('été')", "ÉTÉ", one.gives(varchar, total2(fn.Upper))),
		row("lower lcase", "Converts to lower case.", "lower('ÉTÉ')", "été", one.gives(varchar, total2(fn.Lower))),
		row("contains", "Whether text holds another.", "contains('hello', 'ell')", "true", two.gives(boolean, total2(strings.Contains))),
		row("starts_with prefix startswith ^@", "Whether text starts with another.", "starts_with('hello', 'he')", "true",
			two.gives(boolean, total2(strings.HasPrefix))),
		row("ends_with suffix endswith", "Whether text ends with another.", "ends_with('hello', 'he')", "false",
			two.gives(boolean, total2(strings.HasSuffix))),
		row("strlen", "Number of bytes.", "strlen('été')", "5", one.gives(bigint, total1(fn.ByteLength))),
		row("bit_length", "Number of bits.", "bit_length('é')", "16", one.gives(bigint, total1(fn.BitLength))),
		row("strpos instr position", "Where the second text first occurs in the first, from 1, or 0.", "position('t' IN 'été')", "2",
			two.gives(bigint, total2(fn.Position))),
		row("trim btrim", "Removes spaces, or the characters given, from both ends.", "trim('xaxy', 'xy')", "a",
			one.gives(varchar, total1(fn.Trim)), two.gives(varchar, total2(strings.Trim))),
		row("ltrim", "trim for the start.", "ltrim('  a')", "a", one.gives(varchar, total1(fn.TrimLeft)), two.gives(varchar, total2(strings.TrimLeft))),
		row("rtrim", "trim for the end.", "rtrim('xax', 'x')", "xa", one.gives(varchar, total1(fn.TrimRight)), two.gives(varchar, total2(strings.TrimRight))),
		row("lpad", "Cuts text to a length, or fills before it.", "lpad('7', 3, '0')", "007", padded.gives(varchar, fallible3(fn.PadLeft))),
		row("rpad", "Cuts text to a length, or fills after it.", "rpad('a', 4, 'xy')", "axyx", padded.gives(varchar, fallible3(fn.PadRight))),
		row("repeat", "Repeats text.", "repeat('ab', 2)", "abab", counted.gives(varchar, fallible2(fn.Repeat))),
		row("replace", "Replaces each occurrence of a text.", "replace('banana', 'an', 'o')", "booa", three.gives(varchar, fallible4(fn.Replace))),
		row("translate", "Replaces characters by those at the same positions, or by nothing.", "translate('banana', 'an', 'o')", "booo",
			three.gives(varchar, total3(fn.Translate))),
		row("reverse", "Reverses the characters.", "reverse('éta')", "até", one.gives(varchar, total1(fn.Reverse))),
		row("split_part", "The nth part between separators, from 1 or back from -1.", "split_part('a/b/c', '/', 2)", "b",
			takes(varchar, varchar, bigint).gives(varchar, total3(fn.SplitPart))),
		row("string_split str_split split string_to_array", "The list of the parts between separators.", "string_split('a,b', ',')", "[a, b]",
			two.gives(exactly(vec.ListOf(varchar.typ)), takingNull(total4(fn.Split), false, true))),
		row("concat_ws", "Joins values, and the elements of lists, with a separator, passing over NULL.", "concat_ws('-', 'a', NULL, 1)", "a-1",
			takes(varchar, anything, anything).repeated().builds(concatWithSeparator)),
		row("ascii", "The first character's code point, or 0.", "ascii('A')", "65", one.gives(integer, total2(fn.FirstCode), logical.BigInt(0))),
		row("unicode ord", "The first character's code point, or -1.", "unicode('é')", "233", one.gives(integer, total2(fn.FirstCode), logical.BigInt(-1))),
		row("chr", "The character with a code point.", "chr(233)", "é", takes(bigint).gives(varchar, checked1(fn.Char, "chr takes a Unicode code point"))),
		row("levenshtein editdist3", "The edit distance, in bytes.", "levenshtein('kitten', 'sitting')", "3", two.gives(bigint, total2(fn.Levenshtein))),
	)
}

// concatenationType returns the type of the lists or BLOBs being joined, and otherwise VARCHAR.
func concatenationType(args []*logical.Expr) (vec.Type, error) {
	for _, arg := range args {
		if arg.Type.ID == vec.List {
			return commonType(args...)
		}
	}
	if t, err := commonType(args...); err == nil && t.ID == vec.Blob {
		return t, nil
	}
	return varchar.typ, nil
}

func concatenate(c call) (*logical.Expr, error) {
	t, err := concatenationType(c.args)
	if err != nil {
		return nil, err
	}
	args := convertAll(c.args, t)
	if left := args[0]; left.Op == logical.OpCall && left.Func.Name == c.name && len(left.Args) == 2 {
		return c.joined(t, left.Args[0], left.Args[1], args[1]), nil // one allocation for two
	}
	return c.joined(t, args...), nil
}

func concat(c call) (*logical.Expr, error) {
	t, err := concatenationType(c.args)
	if err != nil {
		return nil, err
	}
	if t.ID == vec.Blob {
		t = varchar.typ
	}
	args := convertAll(c.args, t)
	for i, arg := range args {
		args[i] = orEmpty(arg)
	}
	return c.joined(t, args...), nil
}

func concatWithSeparator(c call) (*logical.Expr, error) {
	texts := vec.ListOf(varchar.typ)
	var lists []*logical.Expr
	for _, arg := range c.args[1:] {
		if arg.Type.ID == vec.List {
			lists = append(lists, orEmpty(convert(arg, texts)))
		} else {
			lists = append(lists, element(convert(arg, varchar.typ)))
		}
	}
	return c.invoke(total2(fn.JoinList), varchar.typ, c.joined(texts, lists...), c.args[0]), nil
}

// orEmpty gives empty text or an empty list for NULL.
func orEmpty(e *logical.Expr) *logical.Expr {
	return logical.Coalesce(e, logical.Const(e.Type, vec.TextValue("")))
}
