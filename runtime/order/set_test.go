package order

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func serially(n int, task func(thread, i int) error) error {
	for i := range n {
		if err := task(0, i); err != nil {
			return err
		}
	}
	return nil
}

// However the keys are skewed, pieces stay small, and so does memory under a limit.
func TestPiecesAreSmall(t *testing.T) {
	const total, limit = 150 * vec.BatchSize, 2 << 20
	r := rand.New(rand.NewPCG(1, 1))
	for name, text := range map[string]func() string{
		"one value":     func() string { return "same" },
		"half the same": func() string { return strconv.Itoa(r.IntN(2) * r.IntN(total)) },
		"two prefixes":  func() string { return strings.Repeat("long", 9*r.IntN(2)) + strconv.Itoa(r.IntN(total)) },
		"rare outliers": func() string {
			if r.IntN(20_000) == 0 {
				return []string{"", "a", "zz"}[r.IntN(3)]
			}
			return "the usual prefix " + strconv.Itoa(r.IntN(total))
		},
	} {
		for _, budget := range []*mem.Budget{{}, {Limit: limit}} {
			set, reader := NewSet(t.Context(), []Key{{Descending: true}}, 1, budget), NewReader(budget)
			b := vec.NewBatch([]vec.Kind{vec.TextKind})
			var want, got []string
			for b.Len = vec.BatchSize; len(want) < total; want = append(want, b.Cols[0].Strs...) {
				for i := range b.Cols[0].MakeTexts(b.Len) {
					b.Cols[0].Strs[i] = text()
				}
				if err := set.Pile(0).Add(b, nil); err != nil {
					t.Fatal(err)
				}
			}
			division, err := Divide(serially, set)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range division.Pieces(set) {
				piece, sorted, err := reader.Read(p)
				if err != nil || p.Len > maxRunRows+bucketRows {
					t.Fatalf("%s: a piece of %d rows, error %v", name, p.Len, err)
				}
				for _, row := range sorted {
					got = append(got, piece.Cols[0].Strs[row])
				}
			}
			reader.Close()
			set.Close()
			slices.Sort(want)
			if slices.Reverse(want); !slices.Equal(got, want) {
				t.Errorf("%s, limit %d: the rows are not sorted", name, budget.Limit)
			}
			if budget.Used() != 0 || budget.Limit > 0 && budget.Peak() > limit {
				t.Errorf("%s, limit %d: %d bytes at the peak, and %d at the end", name, budget.Limit, budget.Peak(), budget.Used())
			}
		}
	}
}
