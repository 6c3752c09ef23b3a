package generated

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
)

var ctx = context.Background()

// scattered spreads keys over 64 bits, so that no array can be indexed by them.
func scattered(key int) int64 { return int64(uint64(key) * 0x9e3779b97f4a7c15) }

func dense(key int) int64 { return int64(key) }

// newOrders draws customers and products at random from so many groups. Totals are whole, so their sums are exact.
func newOrders(rows, groups int, key func(int) int64) []Order {
	random, products := rand.New(rand.NewPCG(1, 2)), make([]string, groups)
	for i := range products {
		products[i] = fmt.Sprint("product-", i)
	}
	orders := make([]Order, rows)
	for i := range orders {
		orders[i] = Order{key(i), key(random.IntN(groups)), products[random.IntN(groups)], random.Int32N(10), float64(random.IntN(1000))}
	}
	return orders
}

func newCustomers(rows int, key func(int) int64) []Customer {
	customers := make([]Customer, rows)
	for i := range customers {
		customers[i] = Customer{key(i), int32(i % 25)}
	}
	return customers
}

func newRefunds(rows, step int) []Refund {
	refunds := make([]Refund, rows)
	for i := range refunds {
		refunds[i] = Refund{scattered(i * step), 1}
	}
	return refunds
}

// contest is a query and its loop, over the same data.
type contest struct {
	query, loop func() error
	agree       func() bool
}

func newContest[R comparable](query func() ([]R, error), loop func() []R) contest {
	set := func(rows []R) map[R]int {
		counts := map[R]int{}
		for _, row := range rows {
			counts[row]++
		}
		return counts
	}
	return contest{
		query: func() error { _, err := query(); return err },
		loop:  func() error { loop(); return nil },
		agree: func() bool { rows, err := query(); return err == nil && maps.Equal(set(rows), set(loop())) },
	}
}

func filter(least float64) func(int) contest {
	return func(rows int) contest {
		orders := newOrders(rows, 1000, dense)
		return newContest(func() ([]FilterRow, error) { return Filter(ctx, orders, least) }, func() []FilterRow { return filterLoop(orders, least) })
	}
}

func byCustomer(groups int, key func(int) int64) func(int) contest {
	return func(rows int) contest {
		orders := newOrders(rows, groups, key)
		return newContest(func() ([]ByCustomerRow, error) { return ByCustomer(ctx, orders) }, func() []ByCustomerRow { return byCustomerLoop(orders) })
	}
}

func byProduct(groups int) func(int) contest {
	return func(rows int) contest {
		orders := newOrders(rows, groups, dense)
		return newContest(func() ([]ByProductRow, error) { return ByProduct(ctx, orders) }, func() []ByProductRow { return byProductLoop(orders) })
	}
}

// small is the size of the lesser side of a join.
func small(rows int) int { return max(3, rows/100) }

func byRegion(key func(int) int64) func(int) contest {
	return func(rows int) contest {
		customers, orders := newCustomers(small(rows), key), newOrders(rows, small(rows), key)
		return newContest(func() ([]ByRegionRow, error) { return ByRegion(ctx, customers, orders) }, func() []ByRegionRow { return byRegionLoop(customers, orders) })
	}
}

func refunded(orders []Order, refunds []Refund) contest {
	return newContest(
		func() ([]RefundedRow, error) {
			row, err := Refunded(ctx, orders, refunds)
			return []RefundedRow{row}, err
		},
		func() []RefundedRow { return []RefundedRow{refundedLoop(orders, refunds)} })
}

var contests = map[string]func(rows int) contest{
	"filter_1_percent":    filter(980),
	"filter_25_percent":   filter(500),
	"group_1000_dense":    byCustomer(1000, dense),
	"group_1000_sparse":   byCustomer(1000, scattered),
	"group_1000_text":     byProduct(1000),
	"group_100000_dense":  byCustomer(100_000, dense),
	"group_100000_sparse": byCustomer(100_000, scattered),
	"group_100000_text":   byProduct(100_000),
	"join_group_dense":    byRegion(dense),
	"join_group_sparse":   byRegion(scattered),
	"join_large_to_small": func(rows int) contest { return refunded(newOrders(rows, 1, scattered), newRefunds(small(rows), 3)) },
	"join_small_to_large": func(rows int) contest { return refunded(newOrders(small(rows), 1, scattered), newRefunds(rows, 1)) },
}

func TestQueriesAgreeWithLoops(t *testing.T) {
	for name, prepare := range contests {
		for _, rows := range []int{10, 150_000} {
			if !prepare(rows).agree() {
				t.Errorf("%s differs at %d rows", name, rows)
			}
		}
	}
}

func TestCodeIsCurrent(t *testing.T) {
	if out, err := exec.Command("go", "tool", "sqlc-gen", "generate", "--check", "--runtime", "import", "queries.sql").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

// BenchmarkGenerated prints lines that benchstat -col /by sets side by side.
func BenchmarkGenerated(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(contests)) {
		for _, rows := range []int{10, 10_000, 10_000_000} {
			b.Run(fmt.Sprintf("query=%s/rows=%d", name, rows), func(b *testing.B) {
				c := contests[name](rows)
				b.Run("by=loop", timed(c.loop))
				b.Run("by=sql", timed(c.query))
			})
		}
	}
}

func timed(run func() error) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := run(); err != nil {
				b.Fatal(err)
			}
		}
	}
}
