package shop

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"time"

	"example.com/shop/money"
	"github.com/sqlc-gen/sqlc-gen/runtime"
)

type UserID int64

type Stamps struct {
	Placed time.Time `db:"placed_at"`
}

//sqlcgen:table orders
//sqlcgen:table archive
//sqlcgen:table order_refs pointers
//sqlcgen:table order_feed seq
//sqlcgen:table order_cache cached rows=1e6
type Order struct {
	ID     int
	UserID UserID
	Total  float64
	Coupon *string
	Stamps
	Secret string `db:"-"`
	note   string
}

//sqlcgen:table users
type User struct {
	ID     UserID
	Name   string
	Email  sql.NullString
	Notify chan int
}

type (
	Flag bool
	Key  [16]byte
	Heat float32
)

//sqlcgen:table everything
//sqlcgen:table everything_cached cached
type Everything struct {
	B     Flag
	I8    int8
	I16   int16
	I32   int32
	I64   int64
	U8    uint8
	U16   uint16
	U32   uint32
	U64   uint64
	U     uint
	F32   Heat
	F64   float64
	S     string
	Raw   []byte
	At    time.Time
	Key   Key
	Price runtime.Decimal `decimal:"9,2"`
	Debt  runtime.Decimal `decimal:"30,4"`
	Day   runtime.Date
	Clock runtime.TimeOfDay
	Wait  runtime.Interval

	PB    *bool
	PU    *uint64
	PAt   *time.Time
	PDebt *runtime.Decimal
	NI    sql.NullInt32
	NAt   sql.NullTime
	NID   sql.Null[UserID] `db:"nid"`

	Tags   []string
	Grid   [][]*int16
	Scores map[string]float64
	Home   Address
	Work   *Address
	Anon   struct{ On bool }
}

type Address struct {
	City string
	Zip  *int32
}

//sqlcgen:table payments
type Payment = money.Payment

//sqlcgen:func twice
var Double = money.Double

// Spend is the result of several queries.
type Spend struct {
	UserID UserID
	Total  float64
}

type Basket struct {
	UserID UserID
	IDs    []int64
}

//sqlcgen:func
func Net(total float64) float64 { return total / 2 }

var ErrZero = errors.New("zero")

//sqlcgen:func
func Invert(x float64) (float64, error) {
	if x == 0 {
		return 0, ErrZero
	}
	return 1 / x, nil
}

//sqlcgen:func
func Explode(id int) bool {
	if id%1000 == 999 {
		panic("bang")
	}
	return true
}

//sqlcgen:func
func Shout(s string) string { return strings.ToUpper(s) }

//sqlcgen:func
func OrNone(s *string) *string {
	switch {
	case s == nil:
		return new("none")
	case *s == "A":
		return nil
	}
	return s
}

//sqlcgen:func
func Words(s string) []string { return strings.Fields(s) }

//sqlcgen:func
func Within(a Address, strict Flag) Flag { return a.City == "Oslo" && (a.Zip != nil || !strict) }

var kept sync.Map

//sqlcgen:func
func Keep(id int, s string) bool {
	kept.Store(id, s)
	return true
}

// The package calls a function that does not exist until it is generated.
var countAll = func(orders []Order) (int64, error) { return CountOrders(context.Background(), orders) }
