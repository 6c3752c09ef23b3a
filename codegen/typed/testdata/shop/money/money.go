// Package money holds what another package declares for SQL through an alias and a variable.
package money

type Cents int64

type audit struct{ Author string }

type Payment struct {
	audit
	Amount Cents
}

func Double(c Cents) Cents { return 2 * c }
