package sqlcgen_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

type Order struct {
	ID       int64
	Customer string
	Total    float64
	Coupon   *string
}

// shop returns a session with a table of orders.
func shop() *sqlcgen.Session {
	session, err := sqlcgen.NewSession(sqlcgen.Config{})
	if err == nil {
		err = sqlcgen.Register(session, "orders", []Order{{1, "Ada", 120, nil}, {2, "Bo", 60, new("SPRING")}, {3, "Ada", 24, nil}})
	}
	if err != nil {
		log.Fatal(err)
	}
	return session
}

func Example() {
	session := shop()
	defer session.Close()

	type Spending struct {
		Customer string
		Spent    float64
		Orders   []int64
	}
	top, err := sqlcgen.Collect[Spending](context.Background(), session.Query(`
		SELECT customer, sum(total) AS spent, list(id ORDER BY id) AS orders
		FROM orders WHERE total >= ? GROUP BY customer ORDER BY spent DESC`, 10))
	fmt.Println(top, err)
	// Output: [{Ada 144 [1 3]} {Bo 60 [2]}] <nil>
}

func ExampleOne() {
	session := shop()
	defer session.Close()

	query := session.Query("SELECT sum(total) FROM orders WHERE id IN (:ids)", sql.Named("ids", []int{2, 3}))
	fmt.Println(sqlcgen.One[float64](context.Background(), query))
	// Output: 84 <nil>
}

func ExampleStream() {
	session := shop()
	defer session.Close()

	for row, err := range sqlcgen.Stream[sqlcgen.Row](context.Background(), session.Query("SELECT customer, coupon FROM orders")) {
		if err != nil {
			log.Fatal(err)
		}
		if fmt.Println(row.Values...); row.Values[1] != nil {
			break
		}
	}
	// Output:
	// Ada <nil>
	// Bo SPRING
}

func ExampleSession_Prepare() {
	ctx, session := context.Background(), shop()
	defer session.Close()

	ordersOf, err := session.Prepare(ctx, "SELECT id FROM orders WHERE customer = ? ORDER BY id")
	if err != nil {
		log.Fatal(err)
	}
	for _, customer := range []string{"Ada", "Bo"} {
		fmt.Println(sqlcgen.Collect[int](ctx, ordersOf.Query(customer)))
	}
	// Output:
	// [1 3] <nil>
	// [2] <nil>
}

func ExampleError() {
	session := shop()
	defer session.Close()

	err := session.Exec(context.Background(), "SELECT id\nFROM order_s")
	if placed, ok := errors.AsType[*sqlcgen.Error](err); ok {
		fmt.Println(placed.Line, placed.Column, placed.Message)
	}
	// Output: 2 6 unknown table "order_s"; did you mean "orders"?
}
