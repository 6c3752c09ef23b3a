package jsonpath

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// A document keeps its meaning when it is made compact, and whatever a path finds in it is JSON.
func FuzzExtract(f *testing.F) {
	f.Add(` {"a": [1, 2.50e3, {"b\"": "]\\"}], "": null} `, `$.a[#-1].*`)
	f.Add(`[[], {}, -0.0, true, "\ud83d\ude00"]`, `/4`)
	f.Add(`1e999`, `$["`)
	f.Fuzz(func(t *testing.T, text, source string) {
		var want, got any
		whole, err := Extract(text, "$", NewPath("$"))
		if (err == nil) != Valid(text) {
			t.Fatalf("%q: %v", text, err)
		}
		if strings.Count(text, "[")+strings.Count(text, "{") > 1000 {
			t.Skip("it may be nested past the limit, which is lower than the standard library's")
		}
		extended := strings.Contains(text, "NaN") || strings.Contains(text, "Infinity")
		if !extended && Valid(text) != json.Valid([]byte(text)) {
			t.Fatalf("%q: valid is %t", text, Valid(text))
		}
		if json.Unmarshal([]byte(text), &want) == nil {
			if err := json.Unmarshal([]byte(whole), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q became %q", text, whole)
			}
		}
		if part, err := Extract(text, source, NewPath("")); err == nil && !Valid(part) {
			t.Errorf("%q at %q gave %q", text, source, part)
		}
	})
}
