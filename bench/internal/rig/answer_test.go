package rig

import (
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func TestDiff(t *testing.T) {
	column := func(id vec.ID, values []string) Answer {
		a := Answer{Fields: []vec.Field{{Type: id.Type()}}}
		for _, v := range values {
			a.Rows = append(a.Rows, []string{v})
		}
		return a
	}
	for _, c := range []struct {
		id            vec.ID
		got, want     []string
		ordered, same bool
	}{
		{vec.Double, []string{"0.3", "-0.0", "nan"}, []string{"0.30000000000000004", "0.0", "-nan"}, true, true},
		{vec.Double, []string{"inf", Null, "nan", "-inf", "1.0"}, []string{"1.0", "-inf", "nan", "inf", Null}, false, true},
		{vec.Double, []string{"inf"}, []string{"-inf"}, false, false},
		{vec.Double, []string{"inf"}, []string{"1e+308"}, false, false},
		{vec.Double, []string{"nan"}, []string{Null}, false, false},
		{vec.Double, []string{"1.0"}, []string{"1.00001"}, false, false},
		{vec.Decimal, []string{"1.0"}, []string{"1.00"}, false, false},
		{vec.Varchar, []string{"a", "b"}, []string{"b", "a"}, true, false},
		{vec.Varchar, []string{"a", "a"}, []string{"a"}, false, false},
		{vec.Varchar, nil, []string{""}, false, false},
	} {
		if diff := column(c.id, c.got).Diff(column(c.id, c.want), c.ordered); (diff == "") != c.same {
			t.Errorf("%q against %q: the difference is %q", c.got, c.want, diff)
		}
	}
}
