package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/nested"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// openList is a list, or an untyped NULL or parameter that is to take its type from the other arguments.
var openList = family("list", anyList.typ, vec.List, vec.Null)

func init() {
	one, two, searched := takes(anyList), takes(openList, openList), takes(openList, anything)
	ascending, nullsLast := logical.Varchar("ASC"), logical.Varchar("NULLS LAST")
	register("Lists",
		row("len length array_length size array_size", "Number of elements.", "len([4, NULL])", "2", one.gives(bigint, total1(fn.ElementCount))),
		row("list_contains list_has array_contains array_has contains", "Whether a list has an element.", "list_contains([4, 5], 5)", "true",
			searched.builds(withElement(boolean, fallible2(nested.Contains).OrNull()))),
		row("list_position list_indexof array_position array_indexof", "Where an element first occurs, from 1, or NULL.", "list_position([4, 5], 5)", "2",
			searched.builds(withElement(integer, partial2(nested.Position)))),
		row("list_slice array_slice", "The elements or characters from one position to another, perhaps by a step. Also written list[a:b].", "[4, 5, 6][2:-1]", "[5, 6]",
			takes(anyList, bigint, bigint).gives(same, total3(nested.Slice)),
			takes(anyList, bigint, bigint, bigint).gives(same, fallible4(nested.SliceBy)),
			takes(varchar, bigint, bigint).gives(varchar, total3(nested.SliceText))),
		row("list_concat list_cat array_concat array_cat", "Joins lists, passing over NULL.", "list_concat([1], NULL, [2])", "[1, 2]",
			takes(anyList, anyList).repeated().builds(concat)),
		row("list_append array_append array_push_back", "Adds an element at the end.", "list_append([1], 2)", "[1, 2]", searched.builds(extending(false))),
		row("list_prepend array_prepend", "Adds an element at the start.", "list_prepend(0, [1])", "[0, 1]", searched.builds(extending(true)).swapped()),
		row("list_reverse array_reverse reverse", "Reverses the elements.", "list_reverse([1, 2])", "[2, 1]", one.gives(same, total1(nested.Reverse))),
		row("list_sort array_sort", "Sorts the elements, 'ASC' or 'DESC', with 'NULLS FIRST' or 'NULLS LAST'.", "list_sort([1, NULL, 2], 'DESC')", "[2, 1, NULL]",
			takes(anyList, varchar, varchar).defaulting(ascending, nullsLast).builds(sortList)),
		row("list_reverse_sort array_reverse_sort", "list_sort that descends.", "list_reverse_sort([1, 3, 2])", "[3, 2, 1]",
			takes(anyList, varchar).defaulting(nullsLast).builds(func(c call) (*logical.Expr, error) {
				return sortList(c.with(c.args[0], logical.Varchar("DESC"), c.args[1]))
			})),
		row("list_distinct array_distinct", "Drops duplicates and NULLs.", "list_distinct([1, NULL, 1])", "[1]", one.gives(same, total1(nested.Distinct))),
		row("list_unique array_unique", "Number of distinct elements that are not NULL.", "list_unique([1, NULL, 1])", "1",
			one.builds(func(c call) (*logical.Expr, error) {
				return apply("cardinality", c.invoke(total1(nested.Distinct), c.args[0].Type, c.args...))
			})),
		row("list_intersect array_intersect", "The distinct elements that both lists have.", "list_intersect([1, 2], [2, 3])", "[2]",
			two.builds(unified(same, total2(nested.Intersect)))),
		row("list_has_any array_has_any arrays_overlap", "Whether two lists share an element.", "list_has_any([1, 2], [2, 3])", "true",
			two.builds(unified(boolean, total2(nested.HasAny)))),
		row("list_has_all array_has_all", "Whether a list has every element of another.", "list_has_all([1, 2], [2, 3])", "false",
			two.builds(unified(boolean, total2(nested.HasAll)))),
		row("flatten", "Joins the lists in a list.", "flatten([[1], [2, 3]])", "[1, 2, 3]", one.builds(flatten)),
		row("list_zip array_zip arrays_zip", "Pairs up the elements of lists.", "list_zip([1, 2], ['a'])", "[(1, a), (2, NULL)]",
			takes(anyList, anyList).repeated().builds(zip)),
		row("repeat", "Repeats a list.", "repeat([1], 2)", "[1, 1]", takes(anyList, bigint).gives(same, fallible2(fn.Repeat))),
		row("array_to_string list_string_agg array_join", "Joins elements as text, passing over NULL.", "array_to_string([1, NULL, 2], '-')", "1-2",
			takes(anyList, varchar).defaulting(logical.Varchar(",")).builds(func(c call) (*logical.Expr, error) {
				return c.invoke(partial2(nested.Join), varchar.typ, convert(c.args[0], textList.typ), c.args[1]), nil
			})),
		row("range", "The integers or timestamps from a start, or 0, up to but not including a stop.", "range(1, 7, 2)", "[1, 3, 5]", series(false)...),
		row("generate_series", "range that includes the stop.", "generate_series(1, 7, 2)", "[1, 3, 5, 7]", series(true)...),
	)
}

// partial1 and partial2 describe a Go function whose false is NULL.
func partial1[A, R any](f func(A) (R, bool)) *logical.Func       { return checked1(f, "").OrNull() }
func partial2[A, B, R any](f func(A, B) (R, bool)) *logical.Func { return checked2(f, "").OrNull() }

// elementType returns the type that x and a member of a nested type can both take. An untyped NULL has no members yet.
func elementType(container vec.Type, x *logical.Expr) (vec.Type, error) {
	if container.ID == vec.Null {
		return x.Type, nil
	}
	return commonType(logical.Null(container.Fields[0].Type), x)
}

// listAndElement converts the arguments to a list and an encoded element that it could hold.
func (c call) listAndElement() (list, x *logical.Expr, err error) {
	t, err := elementType(c.args[0].Type, c.args[1])
	if err != nil {
		return nil, nil, err
	}
	return convert(c.args[0], vec.ListOf(t)), element(convert(c.args[1], t)), nil
}

func withElement(result param, f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		list, x, err := c.listAndElement()
		if err != nil {
			return nil, err
		}
		return takes().gives(result, f).build(c.with(list, x))
	}
}

func extending(atStart bool) builder {
	return func(c call) (*logical.Expr, error) {
		list, x, err := c.listAndElement()
		switch {
		case err != nil:
			return nil, err
		case atStart:
			return c.joined(list.Type, x, orEmpty(list)), nil
		}
		return c.joined(list.Type, orEmpty(list), x), nil
	}
}

// unified calls f with lists of one type.
func unified(result param, f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		lists, err := Unify(append(c.args, logical.Null(anyList.typ))...)
		if err != nil {
			return nil, err
		}
		return takes().gives(result, f).build(c.with(lists[:len(c.args)]...))
	}
}

// choice reports which of two words a constant argument is.
func (c call) choice(i int, no, yes string) (bool, error) {
	word, err := c.constant(i)
	if err == nil && !strings.EqualFold(word.Str, no) && !strings.EqualFold(word.Str, yes) {
		err = fmt.Errorf("%s takes '%s' or '%s' here", c.name, no, yes)
	}
	return strings.EqualFold(word.Str, yes), err
}

func sortList(c call) (*logical.Expr, error) {
	descending, err := c.choice(1, "ASC", "DESC")
	if err != nil {
		return nil, err
	}
	nullsFirst, err := c.choice(2, "NULLS LAST", "NULLS FIRST")
	return c.invoke(total3(nested.Sort), c.args[0].Type, c.args[0], boolConst(descending), boolConst(nullsFirst)), err
}

func flatten(c call) (*logical.Expr, error) {
	t, ok := Common(c.args[0].Type.Elem(), anyList.typ)
	if !ok {
		return nil, fmt.Errorf("flatten takes a list of lists, not %s", c.args[0].Type)
	}
	return c.invoke(total1(nested.Flatten), t, c.args...), nil
}

func zip(c call) (*logical.Expr, error) {
	var members []vec.Field
	for _, list := range c.args {
		members = append(members, vec.Field{Type: list.Type.Elem()})
	}
	return c.invoke(total1(nested.Zip), vec.ListOf(vec.StructOf(members...)), c.tuple(c.args)), nil
}

// tuple returns a struct of values, with no names.
func (c call) tuple(values []*logical.Expr) *logical.Expr {
	return c.structOf(make([]string, len(values)), values)
}

func series(closed bool) []overload {
	build := func(f *logical.Func) builder {
		return func(c call) (*logical.Expr, error) {
			if len(c.args) == 1 {
				c.args = []*logical.Expr{logical.BigInt(0), c.args[0], logical.BigInt(1)}
			}
			return c.invoke(f, vec.ListOf(c.args[0].Type), append(slices.Clip(c.args), boolConst(closed))...), nil
		}
	}
	integers, times := build(fallible4(nested.Series)), build(fallible4(nested.TimeSeries))
	return []overload{
		takes(bigint).builds(integers), takes(bigint, bigint, bigint).defaulting(logical.BigInt(1)).builds(integers),
		takes(anyTimestamp, anyTimestamp, interval).builds(times),
	}
}
