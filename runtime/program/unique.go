package program

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// uniqueKey enforces a PRIMARY KEY or UNIQUE constraint. Only inserts touch it, so a table's states share it.
type uniqueKey struct {
	columns []int
	taken   map[string]struct{}
}

// claimKeys records the keys of rows that are about to join t, or none if one of them is taken.
func (r *Runner) claimKeys(ctx context.Context, t *Table, rows *store.Table) error {
	claims := make([]map[string]struct{}, len(t.keys))
	for i, key := range t.keys {
		claims[i] = map[string]struct{}{}
		check := exec.InOrder(func(b *vec.Batch) error { return key.claim(t, b, claims[i]) })
		if err := r.Scan(ctx, rows, t.Fields(), key.columns, check); err != nil {
			return err
		}
	}
	for i, key := range t.keys {
		maps.Copy(key.taken, claims[i])
	}
	return nil
}

func (k *uniqueKey) claim(t *Table, b *vec.Batch, claims map[string]struct{}) error {
	var encoded []byte
	for row := range b.Len {
		if slices.ContainsFunc(b.Cols, func(v *vec.Vector) bool { return v.IsNull(row) }) {
			continue
		}
		encoded = encoded[:0]
		for i, c := range k.columns {
			encoded = vec.AppendElement(encoded, t.Fields()[c].Type, b.Cols[i].Get(row))
		}
		_, taken := k.taken[string(encoded)]
		if _, claimed := claims[string(encoded)]; taken || claimed {
			return k.violation(t, b, row)
		}
		claims[string(encoded)] = struct{}{}
	}
	return nil
}

func (k *uniqueKey) violation(t *Table, b *vec.Batch, row int) error {
	parts := make([]string, len(k.columns))
	for i, c := range k.columns {
		field := t.Fields()[c]
		parts[i] = vec.QuoteName(field.Name) + " = " + spell.Quote(string(spell.Append(nil, field.Type, b.Cols[i].Get(row))))
	}
	return fmt.Errorf("duplicate key in table %s: %s", vec.QuoteName(t.Definition.Name), strings.Join(parts, ", "))
}
