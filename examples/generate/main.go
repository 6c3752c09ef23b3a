// Command shop queries its own slices with SQL that is compiled by go generate.
package main

import (
	"context"
	"fmt"
	"log"
)

//go:generate sqlc-gen generate queries.sql

// CustomerID keeps its type in results and parameters.
type CustomerID int64

// Customer is someone who orders.
//
//sqlcgen:table customers
type Customer struct {
	ID   CustomerID
	Name string
}

// Order is one purchase.
//
//sqlcgen:table orders
type Order struct {
	CustomerID CustomerID
	Total      float64
	Coupon     *string
}

// Net takes the tax off a total.
//
//sqlcgen:func
func Net(total float64) float64 { return total / 1.2 }

func main() {
	customers := []Customer{{1, "Ada"}, {2, "Bo"}, {3, "Cy"}}
	orders := []Order{{1, 120, nil}, {2, 60, new("SPRING")}, {1, 24, nil}, {3, 6, nil}}

	top, err := TopCustomers(context.Background(), customers, orders, 10)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range top {
		fmt.Printf("%s spent %.2f, with a coupon: %t\n", row.Name, row.Spent, row.Coupon != nil)
	}
}
