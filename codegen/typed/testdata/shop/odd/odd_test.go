package odd

import "testing"

var fn, iter = 1, 2

func TestNames(t *testing.T) {
	all := []row{{1, "n", 2, "k"}}
	got, err := Case(t.Context(), all, CaseParams{Ctx: 0, Time: 0, Err: ""})
	want := CaseRow2{Func: 1, FullName: "n", FullName2: "x\n// +build \"", X2: 2, X名前: "k", X: 2, Func2: 1}
	if err != nil || len(got) != 1 || got[0] != want {
		t.Error(got, err)
	}
	if n, err := Func(t.Context(), CacheSelect(all), 1); n != 1 || err != nil {
		t.Error(n, err)
	}
	if sum, err := 合計(t.Context(), all, "%"); err != nil || *sum != 2 {
		t.Error(sum, err)
	}
	for next, err := range other(t.Context(), CacheSelect(all), all, 0) {
		if next != 2 || err != nil {
			t.Error(next, err)
		}
	}
}
