package mem

import (
	"errors"
	"slices"
	"testing"
)

func TestClassesHoldTheirSizeAndWasteLittle(t *testing.T) {
	capacities := map[int]int{}
	for words := minPooledWords; words < 1<<16; words++ {
		class, capacity := classOf(words)
		if known, seen := capacities[class]; capacity < words || capacity > words+words/4 || seen && known != capacity {
			t.Fatalf("%d words: class %d of %d words", words, class, capacity)
		}
		capacities[class] = capacity
	}
}

func TestAccountReturnsAllItHolds(t *testing.T) {
	budget := &Budget{Limit: 40 << 20}
	a := Account{Budget: budget}
	s := Make[int64](&a, 1000)
	for i := range s {
		s[i] = int64(i)
	}
	if grown := Grow(&a, s, 3<<20); grown[999] != 999 || !budget.Tight() || budget.Check("sort") != nil {
		t.Errorf("after growing: last value %d, %d bytes used", grown[999], budget.Used())
	}
	a.Charge(20 << 20)
	if _, ok := errors.AsType[*LimitError](budget.Check("sort")); !ok {
		t.Error("no error past the limit")
	}
	a.Close()
	if budget.Used() != 0 || budget.Peak() < 44<<20 {
		t.Errorf("after Close: %d bytes used, peak %d", budget.Used(), budget.Peak())
	}
	if slices.Max(Zeroed[int64](&a, 1000)) != 0 {
		t.Error("a recycled block was not cleared")
	}
}
