package files

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Options are the settings of a table or an output, by lower-case name.
// One that was given with no value is "true".
type Options map[string]string

// Check returns an error if an option is not among the known ones.
func (o Options) Check(format string, known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !slices.Contains(known, name) {
			choices := "it has none"
			if len(known) > 0 {
				choices = "its options are " + strings.Join(known, ", ")
			}
			return fmt.Errorf("%s has no option %q; %s", format, name, choices)
		}
	}
	return nil
}

// Bool returns an option that is true or false.
func (o Options) Bool(name string, otherwise bool) (bool, error) {
	text, ok := o[name]
	if !ok {
		return otherwise, nil
	}
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("option %s must be true or false, not %q", name, text)
	}
	return value, nil
}

// Count returns an option that is a whole number, such as 0, 12 or 1e6.
func (o Options) Count(name string, otherwise int64) (int64, error) {
	text, ok := o[name]
	if !ok {
		return otherwise, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value < 0 || value != float64(int64(value)) {
		return 0, fmt.Errorf("option %s must be a whole number, not %q", name, text)
	}
	return int64(value), nil
}

// Without returns a copy that lacks the named options.
func (o Options) Without(names ...string) Options {
	rest := Options{}
	for name, value := range o {
		if !slices.Contains(names, name) {
			rest[name] = value
		}
	}
	return rest
}
