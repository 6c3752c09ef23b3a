package function

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/regex"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var textList = exactly(vec.ListOf(varchar.typ))

func init() {
	none := logical.Varchar("")
	plain, grouped := takes(varchar, varchar, varchar).defaulting(none), takes(varchar, varchar, bigint, varchar).defaulting(logical.BigInt(0), none)
	register("Regular expressions",
		row("regexp_matches regexp_like rlike regexp",
			"Whether text holds a match of an RE2 pattern. Also written RLIKE. The last argument of each function here is options: "+
				"i ignores case, s lets a dot match a newline, l takes the pattern literally.",
			`regexp_matches('Hello', '^h.l', 'i')`, "true", plain.builds(matching(false))),
		row("regexp_full_match", "Whether all of a text matches. Also written SIMILAR TO and ~.", "'abc' SIMILAR TO 'a|bc'", "false", plain.builds(matching(true))),
		row("regexp_extract", "The first match or one of its groups, or empty text. A list of names gives a struct of the groups.",
			`regexp_extract('order 66', '(\w+) (\d+)', 2)`, "66",
			grouped.builds(searching(varchar, fallible4(regex.Extract))),
			takes(varchar, varchar, varchar).builds(func(c call) (*logical.Expr, error) {
				return apply(c.name, c.args[0], c.args[1], logical.BigInt(0), c.args[2])
			}),
			takes(varchar, varchar, textList, varchar).defaulting(none).builds(extractGroups)),
		row("regexp_extract_all", "The list of all matches, or of one group of each.", `regexp_extract_all('a1b22', '\d+')`, "[1, 22]",
			grouped.builds(searching(textList, fallible4(regex.ExtractAll)))),
		row("regexp_replace", `Replaces the first match, or with the option g all. In the replacement, \1 is the first group.`,
			`regexp_replace('a1b2', '(\d)', '<\1>', 'g')`, "a<1>b<2>",
			takes(varchar, varchar, varchar, varchar).defaulting(none).builds(searching(varchar, fallible4(regex.Replace)))),
		row("regexp_split_to_array string_split_regex str_split_regex", "The list of the parts between matches.", "regexp_split_to_array('a, b;c', '[,;] ?')", "[a, b, c]",
			plain.builds(searching(textList, fallible3(regex.Split)))),
		row("regexp_escape", "The pattern that matches just this text.", "regexp_escape('a.b')", `a\.b`, takes(varchar).gives(varchar, total1(regex.Escape))),
	)
}

// patterns is the last argument of a Go function of regular expressions, and what is known of it.
type patterns struct {
	prepared *logical.Expr
	constant bool
	groups   int
}

// patterns checks a call whose second argument is a pattern and whose last is options.
func (c call) patterns(whole bool) (patterns, error) {
	options, err := c.constant(len(c.args) - 1)
	if err != nil {
		return patterns{}, err
	}
	allowed := "cilmnps"
	if c.name == "regexp_replace" {
		allowed += "g"
	}
	if strings.Trim(options.Str, allowed+" ") != "" || options.Null {
		return patterns{}, fmt.Errorf("the options of %s are letters from %q", c.name, allowed)
	}
	source, constant := known(c.args[1])
	groups, err := regex.Prepare(source.Str, options.Str, whole).Groups()
	prepared := logical.Prepared(total3(regex.Prepare), logical.Varchar(source.Str), logical.Varchar(options.Str), boolConst(whole))
	return patterns{prepared, constant, groups}, err
}

// searching calls f with the compiled patterns in place of the options.
func searching(result param, f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		p, err := c.patterns(false)
		return c.invoke(f, result.typ, append(c.args[:len(c.args)-1], p.prepared)...), err
	}
}

func matching(whole bool) builder {
	return func(c call) (*logical.Expr, error) {
		p, err := c.patterns(whole)
		if p.constant { // this call cannot fail, so it is free to move
			return c.invoke(total2(regex.Matches), boolean.typ, c.args[0], p.prepared), err
		}
		return c.invoke(fallible3(regex.MatchesAny), boolean.typ, c.args[0], c.args[1], p.prepared), err
	}
}

func extractGroups(c call) (*logical.Expr, error) {
	p, err := c.patterns(false)
	if err != nil {
		return nil, err
	}
	names, _ := known(c.args[2])
	var result vec.Type
	for name := range vec.Elements(names.Str) {
		member := name.Value().Str
		if member == "" || memberIndex(result, member) >= 0 {
			return nil, errors.New("each group needs a name of its own")
		}
		result = vec.StructOf(append(result.Fields, vec.Field{Name: member, Type: varchar.typ})...)
	}
	if n := len(result.Fields); !p.constant || n == 0 || n > p.groups {
		return nil, errors.New("the names and the pattern must be constants, with a group for each name")
	}
	return c.invoke(total3(regex.ExtractGroups), result, c.args[0], logical.BigInt(int64(len(result.Fields))), p.prepared), nil
}
