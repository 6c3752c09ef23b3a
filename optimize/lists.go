package optimize

import "slices"

func mapped[T, U any](s []T, f func(T) U) []U {
	result := make([]U, len(s))
	for i, x := range s {
		result[i] = f(x)
	}
	return result
}

// partition returns the elements that pass a test, and the rest.
func partition[T any](s []T, test func(T) bool) (passed, rest []T) {
	for _, x := range s {
		if test(x) {
			passed = append(passed, x)
		} else {
			rest = append(rest, x)
		}
	}
	return passed, rest
}

func filtered[T any](s []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(s), func(x T) bool { return !test(x) })
}

func all[T any](s []T, test func(T) bool) bool {
	return !slices.ContainsFunc(s, func(x T) bool { return !test(x) })
}

// pick returns the elements at the given positions.
func pick[T any](s []T, positions []int) []T { return mapped(positions, func(i int) T { return s[i] }) }

// distinctBy keeps the first element with each key.
func distinctBy[T any, K comparable](s []T, key func(T) K) []T {
	seen := make(map[K]bool, len(s))
	return filtered(s, func(x T) bool {
		k := key(x)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

func distinct[T comparable](s []T) []T { return distinctBy(s, func(x T) T { return x }) }
