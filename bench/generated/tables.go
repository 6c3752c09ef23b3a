// Package generated compares generated functions with the loops and maps that a programmer would write.
package generated

//go:generate go tool sqlc-gen generate --runtime import queries.sql

// Order is a row of the large table.
//
//sqlcgen:table orders
type Order struct {
	ID         int64
	CustomerID int64
	Product    string
	Quantity   int32
	Total      float64
}

// Customer is a row of the small table.
//
//sqlcgen:table customers
type Customer struct {
	ID     int64
	Region int32
}

// Refund is a table whose name sorts after orders, as that of customers sorts before.
//
//sqlcgen:table refunds
type Refund struct {
	OrderID int64
	Amount  float64
}
