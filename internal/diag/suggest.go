package diag

import (
	"fmt"
	"strings"
)

// Suggest returns `; did you mean "x"?` for the candidate nearest to a misspelt name, or "".
func Suggest(name string, candidates []string) string {
	typed := []rune(strings.ToLower(name))
	best, bound := "", min(len(typed)/3+1, 3)+1
	for _, c := range candidates {
		candidate := []rune(strings.ToLower(c))
		if gap := len(candidate) - len(typed); max(gap, -gap) >= bound {
			continue
		}
		if d := editDistance(typed, candidate); d < bound && d < len(typed) {
			best, bound = c, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
