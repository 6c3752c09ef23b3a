package files

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// DistinctNames returns the fields with _1, _2 and so on added to each name that an earlier one has, in any letter case.
func DistinctNames(fields []vec.Field) []vec.Field {
	fields = slices.Clone(fields)
	uses := make(map[string]int, len(fields))
	for _, f := range fields {
		uses[strings.ToLower(f.Name)] = 0
	}
	for i, f := range fields {
		key := strings.ToLower(f.Name)
		for taken := uses[key] > 0; taken; uses[key]++ {
			fields[i].Name = f.Name + "_" + strconv.Itoa(uses[key])
			_, taken = uses[strings.ToLower(fields[i].Name)]
		}
		uses[key] = max(uses[key], 1)
	}
	return fields
}
