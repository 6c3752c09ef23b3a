package frame_test

import (
	"context"
	"fmt"
	"log"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/frame"
)

func Example() {
	session, err := sqlcgen.NewSession(sqlcgen.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	type Order struct {
		Customer string
		Total    float64
	}
	if err := sqlcgen.Register(session, "orders", []Order{{"Ada", 120}, {"Bo", 60}, {"Ada", 24}, {"Cy", 6}}); err != nil {
		log.Fatal(err)
	}

	total := frame.Col("total")
	top := frame.Table(session, "orders").
		Where(total.Ge(10)).
		GroupBy(frame.Col("customer")).Agg(frame.Sum(total).As("total")).
		OrderBy(total.Desc()).
		Limit(10)
	fmt.Println(sqlcgen.Collect[Order](context.Background(), top.Query()))
	// Output: [{Ada 144} {Bo 60}] <nil>
}
