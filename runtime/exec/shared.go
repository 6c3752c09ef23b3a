package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// With runs Def once, and then Body, in which Shared reads its rows.
type With struct {
	ID        int
	Def, Body Operator
}

func (o *With) produce(q *query, next pipeline) error {
	def, err := q.collect(o.Def, nil, 0)
	defer def.close()
	if err != nil {
		return err
	}
	q.shared.set(o.ID, def.part(0))
	return o.Body.produce(q, next)
}

// Shared gives the rows of the With that has this ID, or the last round's rows of such a Recursive.
type Shared struct{ ID int }

func (o *Shared) produce(q *query, next pipeline) error {
	return stored(q.shared.get(o.ID)).produce(q, next)
}

// Recursive gives the rows of Seed, then those of Step run on the last round's rows, until a round has none.
type Recursive struct {
	ID         int
	Seed, Step Operator
	// Distinct drops rows that were given before.
	Distinct bool
}

func (o *Recursive) produce(q *query, next pipeline) error {
	account := mem.Account{Budget: q.Budget}
	defer account.Close()
	seen := keys.NewGroups(&account)

	var last spools
	defer func() { last.close() }()
	for input := o.Seed; ; input = o.Step {
		round, err := o.round(q, input, seen)
		last.close()
		if last = round; err != nil || round.part(0).len() == 0 {
			return err
		}
		if err := round.part(0).produce(q, next); err != nil {
			return err
		}
		q.shared.set(o.ID, round.part(0))
	}
}

func (o *Recursive) round(q *query, input Operator, seen *keys.Groups) (spools, error) {
	if !o.Distinct {
		return q.collect(input, nil, 0)
	}
	fresh := q.newSpool(nil, 0)
	var first []int32
	return spools{fresh}, input.produce(q, inTurn(InOrder(func(b *vec.Batch) error {
		had := seen.Len()
		if first = firstRows(first[:0], seen.Insert(b.Cols, b.Len), had); len(first) > 0 {
			fresh.parts[0].Append(b, first)
		}
		if err := fresh.relieve(); err != nil {
			return err
		}
		return q.Budget.Check("a recursive UNION")
	})))
}
