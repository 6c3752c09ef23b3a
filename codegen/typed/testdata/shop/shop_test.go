package shop

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"reflect"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/shop/money"
	"github.com/sqlc-gen/sqlc-gen/runtime"
)

var (
	ctx    = context.Background()
	noon   = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	users  = []User{{ID: 1, Name: "a", Email: sql.NullString{String: "a@x", Valid: true}}, {ID: 2, Name: "b"}, {ID: 3, Name: "c"}}
	orders = []Order{
		{ID: 1, UserID: 1, Total: 10, Coupon: new("A"), Stamps: Stamps{noon}},
		{ID: 2, UserID: 1, Total: 20, Stamps: Stamps{noon.Add(time.Hour)}},
		{ID: 3, UserID: 2, Total: 0, Coupon: new("b"), Stamps: Stamps{noon}},
		{ID: 4, UserID: 9, Total: 40, Stamps: Stamps{noon}},
	}
	many = func() (all []Order) {
		for i := range 200_000 {
			all = append(all, Order{ID: i, UserID: UserID(i % 5), Total: float64(i % 7)})
		}
		return all
	}()
)

// outcome holds what a query returned. Its type parameter has the compiler check the result's type.
type outcome[T any] struct {
	got T
	err error
}

func of[T any](got T, err error) outcome[T] { return outcome[T]{got, err} }

func (o outcome[T]) is(t *testing.T, want T) {
	t.Helper()
	if o.err != nil || !reflect.DeepEqual(o.got, want) {
		got, _ := json.Marshal(o.got)
		wanted, _ := json.Marshal(want)
		t.Errorf("error %v\n got %s\nwant %s", o.err, got, wanted)
	}
}

func (o outcome[T]) fails(t *testing.T, message string) {
	t.Helper()
	if o.err == nil || !strings.Contains(o.err.Error(), message) {
		t.Errorf("got %v, %v; want an error with %q", o.got, o.err, message)
	}
}

func collect[R any](rows iter.Seq2[R, error]) (all []R, _ error) {
	for row, err := range rows {
		if err != nil {
			return all, err
		}
		all = append(all, row)
	}
	return all, nil
}

// feed is an iterator that can be used once, and ends with err unless that is nil.
func feed(rows []Order, err error) iter.Seq2[Order, error] {
	return func(yield func(Order, error) bool) {
		for ; len(rows) > 0; rows = rows[1:] {
			if !yield(rows[0], nil) {
				return
			}
		}
		if err != nil {
			yield(Order{}, err)
		}
	}
}

func TestNullability(t *testing.T) {
	of(countAll(nil)).is(t, 0)
	of(Totals(ctx, nil)).is(t, TotalsRow{Coupons: 0, IDs: nil, LastUser: nil, Total: 0})
	of(Totals(ctx, orders)).is(t, TotalsRow{2, new(int64(10)), new(UserID(9)), 70})
	of(UserSpend(ctx, orders, users)).is(t, []UserSpendRow{
		{1, new("a@x"), new(20.0), 2, new(noon.Add(time.Hour))}, {2, nil, nil, 1, &noon}, {3, nil, nil, 0, nil},
	})
	of(Emails(ctx, orders, users)).is(t, []EmailsRow{{"a@x", 20}})
}

func TestParameters(t *testing.T) {
	sameInstant := noon.In(time.FixedZone("", 7200))
	of(Search(ctx, orders, SearchParams{Since: sameInstant, Count: 9})).is(t, []int{1, 2, 3, 4})
	of(Search(ctx, orders, SearchParams{Since: sameInstant.Add(time.Microsecond), Count: 9})).is(t, []int{2})
	of(Search(ctx, orders, SearchParams{Coupon: new("b"), Count: 9})).is(t, []int{3})
	of(Search(ctx, orders, SearchParams{Banned: []UserID{2}, Count: 1, Skip: 2})).is(t, []int{4})
	of(OfUsers(ctx, orders, []UserID{9, 2, 2})).is(t, orders[2:])
	of(OfUsers(ctx, orders, nil)).is(t, nil)
	of(Cast(ctx, CastParams{Small: int16(4), Since: time.Now().Add(-time.Minute)})).is(t, CastRow{int16(5), true})
}

func TestOwnStructs(t *testing.T) {
	of(SpendPerUser(ctx, orders, 3)).is(t, []Spend{{9, 40}})
	of(ByID(ctx, orders, ByIDParams{Arg1: 2, Arg2: 2})).is(t, Spend{1, 20})
	of(ByID(ctx, orders, ByIDParams{1, 2})).fails(t, "more than one row")
	if _, err := ByID(ctx, orders, ByIDParams{7, 8}); !errors.Is(err, sql.ErrNoRows) {
		t.Error(err)
	}
}

func TestContainers(t *testing.T) {
	of(Big(ctx, orders)).is(t, []int{2, 4})
	of(Everywhere(ctx, EverywhereTables{Archive: orders[:1], Orders: orders})).is(t, []EverywhereRow{{1, 3}, {2, 1}, {9, 1}})
	of(FromRefs(ctx, []*Order{&orders[0], &orders[1]})).is(t, new(30.0))
	of(FromRefs(ctx, []*Order{nil})).fails(t, "nil pointer")
	of(collect(FromFeed(ctx, feed(orders, nil)))).is(t, []int{1, 2, 3, 4})
	of(collect(FromFeed(ctx, feed(orders, ErrZero)))).fails(t, "zero")
	of(FeedPairs(ctx, feed(many, nil))).is(t, int64(len(many)-1))
	of(Joined(ctx, CacheOrderCache(many), users)).is(t, 120_000)
	of(Joined(ctx, OrderCacheTable{}, users)).fails(t, "zero value")
	of(Paid(ctx, []Payment{{Amount: 1}, {Amount: 5}}, money.Cents(2))).is(t, []PaidRow{{"", money.Cents(10)}})
	of(Labels(ctx, []LabelsRow{{1, new("x")}, {2, nil}}, 1)).is(t, []*string{new("x")})
}

func TestFunctions(t *testing.T) {
	of(Guarded(ctx, orders, users)).is(t, []GuardedRow{{new(0.1), new("A"), nil}, {new(0.05), nil, new("none")}, {nil, new("B"), new("b")}})
	of(NetGroups(ctx, orders[:2])).is(t, []NetGroupsRow{{5, 1}, {10, 1}})
	if _, err := Inverted(ctx, many); !errors.Is(err, ErrZero) {
		t.Error(err)
	}
	of(Kept(ctx, many[:9000])).is(t, 9000)
	for id, s := range kept.Range {
		if s != fmt.Sprint("order ", id) {
			t.Fatalf("the text for %d became %q", id, s)
		}
	}
}

func TestPanicsReachTheCaller(t *testing.T) {
	broken := func(func(Order, error) bool) { panic("bang") }
	for name, run := range map[string]func(){
		"function, small": func() { _, _ = collect(Labelled(ctx, many[:1000])) },
		"function, large": func() { _, _ = collect(Labelled(ctx, many)) },
		"iterator":        func() { _, _ = FeedPairs(ctx, broken) },
		"streamed":        func() { _, _ = collect(FromFeed(ctx, broken)) },
		"loop body": func() {
			for range Numbered(ctx, many) {
				panic("bang")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if p := recover(); p != "bang" {
					t.Errorf("recovered %v", p)
				}
			}()
			run()
		})
	}
}

func TestStreaming(t *testing.T) {
	openFiles := func() int { entries, _ := os.ReadDir("/proc/self/fd"); return len(entries) }
	_, _ = collect(AllPrices(ctx, OpenPrices())) // the poller keeps descriptors of its own
	goroutines, files := goruntime.NumGoroutine(), openFiles()
	var rows []NumberedRow
	for row := range Numbered(ctx, many, runtime.Threads(4)) {
		if rows = append(rows, row); len(rows) == 70_000 {
			break
		}
	}
	for range AllPrices(ctx, OpenPrices()) {
		break
	}
	for range FromFeed(ctx, feed(many, nil)) {
		break
	}
	for i, row := range rows {
		if row != (NumberedRow{i, fmt.Sprint("order ", i)}) {
			t.Fatalf("row %d is %v", i, row)
		}
	}
	if openFiles() > files {
		t.Error("a file is still open")
	}
	for goruntime.NumGoroutine() > goroutines { // a leak runs into the test's timeout
		goruntime.Gosched()
	}
	for range Numbered(ctx, orders) {
		if goruntime.NumGoroutine() > goroutines {
			t.Error("a small query started a goroutine")
		}
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	of(collect(Numbered(cancelled, many))).fails(t, "canceled")
}

func TestConcurrentCallsLeaveInputsAlone(t *testing.T) {
	before := slices.Clone(many)
	want, _ := Sorted(ctx, many, runtime.Threads(1))
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() { of(Sorted(ctx, many, runtime.Threads(3))).is(t, want) })
	}
	of(Sorted(ctx, many, runtime.MemoryLimit(1<<20), runtime.TempDir(t.TempDir()))).is(t, want)
	of(Sorted(ctx, many, runtime.MemoryLimit(1<<20), runtime.TempDir("no/such/folder"))).fails(t, "temporary file")
	calls.Wait()
	if len(want) != len(many) || want[1] != 7 || !slices.Equal(before, many) {
		t.Error("the order is wrong, or the input has changed")
	}
}

var everything = []Everything{{
	B: true, I8: math.MinInt8, I16: -2, I32: -3, I64: math.MaxInt64, U8: 255, U16: 5, U32: math.MaxUint32, U64: math.MaxUint64, U: 6,
	F32: 0.1, F64: -1.5, S: "x \x00y", Raw: []byte{0, 1, 255}, At: noon, Key: Key{0: 0xf0, 15: 1},
	Price: runtime.NewDecimal(-1999, 2), Debt: runtime.NewDecimal(math.MaxInt64, 4),
	Day: runtime.NewDate(1960, 2, 29), Clock: 61e6, Wait: runtime.Interval{Months: 1, Days: -2},
	PB: new(false), PU: new(uint64(7)), PAt: &noon, PDebt: new(runtime.NewDecimal(1, 3)),
	NI: sql.NullInt32{Int32: 8, Valid: true}, NAt: sql.NullTime{Time: noon, Valid: true}, NID: sql.Null[UserID]{V: 9, Valid: true},
	Tags: []string{"t", "u"}, Grid: [][]*int16{{new(int16(1)), nil}, {}}, Scores: map[string]float64{"b": 2, "a": 1, "c": 3},
	Home: Address{"Oslo", new(int32(150))}, Work: &Address{City: "Rome"}, Anon: struct{ On bool }{true},
}, {
	I64: 1, Raw: []byte{}, Price: runtime.NewDecimal(0, 2), Debt: runtime.NewDecimal(0, 4),
	Tags: []string{}, Grid: [][]*int16{}, Scores: map[string]float64{},
}}

func TestEveryType(t *testing.T) {
	of(RoundTrip(ctx, everything)).is(t, everything)
	of(RoundTripCached(ctx, CacheEverythingCached(everything))).is(t, everything)
	of(Spelled(ctx, everything)).is(t, "18446744073709551615|f0000000-0000-0000-0000-000000000001|-19.99|922337203685477.5807|1960-02-29|"+
		"00:01:01|1 month -2 days|2026-03-01 12:00:00+00|[t, u]|[[1, NULL], []]|{a=1.0, b=2.0, c=3.0}|{'city': Oslo, 'zip': 150}")
	e := everything[0]
	same := MatchingParams{e.B, e.U64, e.Raw, e.Key, runtime.NewDecimal(-19990, 3), e.Day, e.Wait, e.Home, e.Tags}
	of(Matching(ctx, everything, same)).is(t, 1)

	same.Price = runtime.NewDecimal(-19991, 3)
	of(Matching(ctx, everything, same)).fails(t, "-19.991 does not fit DECIMAL(9,2)")
	of(RoundTrip(ctx, []Everything{{Price: same.Price}})).fails(t, "does not fit")
	of(RoundTripCached(ctx, CacheEverythingCached([]Everything{{Price: same.Price}}))).fails(t, "does not fit")
	of(Overflowing(ctx, everything)).fails(t, "9223372036854775808 does not fit an int64")
}

func TestNestedResults(t *testing.T) {
	of(Nested(ctx, everything)).is(t, NestedRow{
		new("Oslo"), new("t"), []string{"x", "\x00y"}, Flag(true), NestedMade{N: -128, At: &noon}, []int16{-2, 7}, Heat(0.1), everything[0].Scores,
	})
	of(Baskets(ctx, orders[:2])).is(t, []BasketsRow{{1, []int{1, 2}, []*string{new("A"), nil}}})
	of(Holed(ctx, orders)).fails(t, "holds a NULL")
}

func TestFiles(t *testing.T) {
	price := func(cents int64) *runtime.Decimal { return new(runtime.NewDecimal(cents, 2)) }
	y25, y26 := new(int32(2025)), new(int32(2026))
	want := []PricedRow{{"a", price(150), y25}, {"b", price(225), y25}, {"a", price(175), y26}, {"c", nil, y26}}
	of(Priced(ctx, OpenPrices(), users)).is(t, want)
	of(Priced(ctx, PricesFromRows([]PricesRow{{SKU: "c", Year: y26}}), users)).is(t, want[3:])
	of(CountSkus(ctx, OpenPrices("data/gap.csv"))).fails(t, "NOT NULL")
	of(CountSkus(ctx, OpenPrices("data/none.csv"))).fails(t, "data/none.csv")
	of(Events(ctx, OpenEvents())).is(t, []EventsRow2{{new(int64(1)), &[]*string{new("x"), new("y")}, &EventsAt{new(1.5)}}, {new(int64(2)), &[]*string{}, nil}})

	path := t.TempDir() + "/prices.csv"
	write := func(rows string) {
		if err := os.WriteFile(path, []byte("sku,price,year\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fresh := OpenPrices(path)
	write("a,1,2020\n")
	cached, err := fresh.Cache(ctx)
	write("a,1,2020\nb,2,2020\n")
	of(CountSkus(ctx, fresh)).is(t, 2)
	of(CountSkus(ctx, cached)).is(t, 1)
	write("a,dear,2020\n")
	of(Priced(ctx, fresh, users)).fails(t, "prices.csv:2:")
	if err != nil {
		t.Error(err)
	}
}
