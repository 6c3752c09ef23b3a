package function

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/digest"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/nested"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	lists, usualLayout := takes(openList, openList), logical.Varchar("yyyy-MM-dd HH:mm:ss")
	register("Spark's functions",
		row("isnull", "Whether a value is NULL.", "isnull(1)", "false",
			takes(anything).builds(func(c call) (*logical.Expr, error) { return logical.IsNull(c.args[0]), nil })),
		row("isnotnull", "Whether a value is not NULL.", "isnotnull(1)", "true",
			takes(anything).builds(func(c call) (*logical.Expr, error) { return logical.Not(logical.IsNull(c.args[0])), nil })),
		row("nvl2", "The second argument, or the third if the first is NULL.", "nvl2(NULL, 1, 2)", "2", takes(anything, anything, anything).builds(nvl2)),
		row("initcap", "Starts each word with a capital.", "initcap('new YORK')", "New York", takes(varchar).gives(varchar, total1(fn.Capitalize))),
		row("locate", "Where the first text occurs in the second, looking from a position, or 0.", "locate('a', 'banana', 3)", "4",
			takes(varchar, varchar, bigint).defaulting(logical.BigInt(1)).gives(bigint, total3(fn.PositionFrom))),
		row("substring_index", "The text before the nth separator, or after the -nth from the end.", "substring_index('a.b.c', '.', -2)", "b.c",
			takes(varchar, varchar, bigint).gives(varchar, total3(fn.FirstParts))),
		row("sha2", "The SHA-2 hash of 224, 256, 384 or 512 bits, in hexadecimal.", "left(sha2('a', 512), 8)", "1f40fc92",
			takes(anyBytes, bigint).gives(varchar, partial2(digest.SHA2))),
		row("crc32", "The CRC-32 checksum.", "crc32('a')", "3904355907", takes(anyBytes).gives(bigint, total1(digest.CRC32))),
		row("get_json_object", "json_extract_string that gives NULL for invalid JSON.", `get_json_object('{"a": "x"}', '$.a')`, "x",
			takes(varchar, varchar).builds(atPath(varchar, extractText.OrNull()))),
		row("slice", "So many elements from a position.", "slice([4, 5, 6], 2, 1)", "[5]",
			takes(anyList, bigint, bigint).gives(same, checked3(nested.Take, "slice takes a position other than 0 and a length from 0"))),
		row("sort_array", "Sorts the elements, ascending unless told false. NULL is least.", "sort_array([2, NULL, 1])", "[NULL, 1, 2]",
			takes(anyList, boolean).defaulting(logical.True).builds(func(c call) (*logical.Expr, error) {
				return c.invoke(total3(nested.Sort), c.args[0].Type, c.args[0], logical.Not(c.args[1]), c.args[1]), nil
			})),
		row("array_union", "The distinct elements of both lists.", "array_union([1, 2], [2, 3])", "[1, 2, 3]", lists.builds(unified(same, total2(nested.Union)))),
		row("array_except", "The distinct elements that the second list lacks.", "array_except([1, 2], [2, 3])", "[1]", lists.builds(unified(same, total2(nested.Except)))),
		row("array_remove", "Drops each occurrence of an element.", "array_remove([1, 2, 1], 1)", "[2]",
			takes(openList, anything).builds(withElement(same, fallible2(nested.Remove).OrNull()))),
		row("array_compact", "Drops the NULLs.", "array_compact([1, NULL])", "[1]", takes(anyList).gives(same, total1(nested.Compact))),
		row("array_repeat", "The list of one value, so many times.", "array_repeat('a', 2)", "[a, a]",
			takes(anything, bigint).builds(func(c call) (*logical.Expr, error) { return apply("repeat", element(c.args[0]), c.args[1]) })),
		row("sequence", "generate_series of integers that steps down if it must.", "sequence(3, 1)", "[3, 2, 1]",
			takes(bigint, bigint, bigint).builds(alias("generate_series")), takes(bigint, bigint).builds(sequence)),
		row("pmod", "The remainder that is not negative, of a positive divisor.", "pmod(-7, 3)", "2", takes(bigint, bigint).gives(bigint, checked2(fn.PositiveRemainder, "division by zero"))),
		row("datediff date_diff", "Days from the second date to the first.", "datediff(DATE '2024-03-01', DATE '2024-02-01')", "29",
			takes(date, date).builds(alias("-")), takes(anyTimestamp, anyTimestamp).builds(func(c call) (*logical.Expr, error) {
				return apply("-", convertAll(c.args, date.typ)...)
			})),
		row("date_sub", "Subtracts days from a date.", "date_sub(DATE '2024-03-01', 1)", "2024-02-29", takes(date, integer).builds(alias("-"))),
		row("add_months", "Adds months to a date.", "add_months(DATE '2024-01-31', 1)", "2024-02-29", takes(date, bigint).builds(addMonths)),
		row("to_date", "The date of a timestamp, or of text in a layout.", "to_date('9/2/2024', 'd/M/yyyy')", "2024-02-09",
			takes(anything).builds(func(c call) (*logical.Expr, error) { return Cast(c.args[0], date.typ) }),
			takes(varchar, varchar).builds(converted(inLayout("strptime"), date))),
		row("to_timestamp", "The timestamp of text in a layout.", "to_timestamp('2024-02-09 01 PM', 'yyyy-MM-dd hh a')", "2024-02-09 13:00:00",
			takes(varchar, varchar).builds(inLayout("strptime"))),
		row("date_format", "Writes a time in a layout of Java's letters: y, M, d, D, E, H, h, m, s, S and a.", "date_format(DATE '2024-02-09', 'EEE d MMM yyyy')", "Fri 9 Feb 2024",
			takes(anyTimestamp, varchar).builds(inLayout("strftime"))),
		row("from_unixtime", "Writes the time a number of seconds after 1970.", "from_unixtime(86400)", "1970-01-02 00:00:00",
			takes(bigint, varchar).defaulting(usualLayout).builds(func(c call) (*logical.Expr, error) {
				return inLayout("strftime")(c.with(c.invoke(checked2(fn.FromEpoch, badTimestamp), timestamp.typ, c.args[0], second), c.args[1]))
			})),
		row("unix_timestamp", "Whole seconds since 1970.", "unix_timestamp(DATE '1970-01-02')", "86400", takes(anyTimestamp).builds(unixTimestamp)),
	)
}

var second = logical.BigInt(civil.Second)

func nvl2(c call) (*logical.Expr, error) {
	results, err := Unify(c.args[1:]...)
	if err != nil {
		return nil, err
	}
	return logical.Case(logical.IsNull(c.args[0]), results[1], results[0]), nil
}

func sequence(c call) (*logical.Expr, error) {
	step := logical.Case(logical.Compare(logical.OpLe, c.args[0], c.args[1]), logical.BigInt(1), logical.BigInt(-1))
	return alias("generate_series", step)(c)
}

func addMonths(c call) (*logical.Expr, error) {
	months, err := apply("to_months", c.args[1])
	if err != nil {
		return nil, err
	}
	return converted(alias("+", months), date)(c.with(c.args[0]))
}

func unixTimestamp(c call) (*logical.Expr, error) {
	return c.invoke(total2(fn.Quotient), bigint.typ, logical.Retype(c.args[0], bigint.typ), second), nil
}

// converted casts what a builder makes.
func converted(build builder, to param) builder {
	return func(c call) (*logical.Expr, error) {
		e, err := build(c)
		if err != nil {
			return nil, err
		}
		return convert(e, to.typ), nil
	}
}

// inLayout calls strftime or strptime with the format for a constant layout.
func inLayout(name string) builder {
	return func(c call) (*logical.Expr, error) {
		layout, err := c.constant(1)
		if err != nil {
			return nil, err
		}
		format, err := formatOf(layout.Str)
		if err != nil {
			return nil, err
		}
		return apply(name, c.args[0], logical.Const(varchar.typ, vec.Value{Str: format, Null: layout.Null}))
	}
}

var layoutSpecifiers = map[string]string{
	"y": "%Y", "yy": "%y", "yyyy": "%Y", "M": "%-m", "MM": "%m", "MMM": "%b", "MMMM": "%B", "d": "%-d", "dd": "%d", "D": "%-j", "DDD": "%j",
	"E": "%a", "EE": "%a", "EEE": "%a", "EEEE": "%A", "H": "%-H", "HH": "%H", "h": "%-I", "hh": "%I", "a": "%p",
	"m": "%-M", "mm": "%M", "s": "%-S", "ss": "%S", "SSS": "%g", "SSSSSS": "%f", "%": "%%",
}

// formatOf turns one of Java's layouts, where runs of a letter are fields and quotes hold plain text, into strftime's format.
func formatOf(layout string) (string, error) {
	var format strings.Builder
	for quoted := false; layout != ""; {
		run := layout[:1]
		isField := !quoted && run[0] <= unicode.MaxASCII && unicode.IsLetter(rune(run[0]))
		if isField {
			run = layout[:len(layout)-len(strings.TrimLeft(layout, run))]
		}
		switch specifier, found := layoutSpecifiers[run]; {
		case strings.HasPrefix(layout, "''"):
			run = "''"
			format.WriteByte('\'')
		case run == "'":
			quoted = !quoted
		case found && (isField || run == "%"):
			format.WriteString(specifier)
		case isField:
			return "", fmt.Errorf("%q in a layout is not supported", run)
		default:
			format.WriteString(run)
		}
		layout = layout[len(run):]
	}
	return format.String(), nil
}
