package toolchain

import (
	"maps"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"
)

// Libraries returns, as arguments for go get, the packages that a part of the runtime imports from the modules that has lacks.
func (s *Source) Libraries(part Files, has func(module string) bool) []string {
	mod, err := modfile.ParseLax("go.mod", s.files["go.mod"], nil)
	if err != nil {
		panic(err) // this program was built from it
	}
	missing := map[string]bool{}
	for _, required := range mod.Require {
		if has(required.Mod.Path) {
			continue
		}
		imported := regexp.MustCompile(`"(` + regexp.QuoteMeta(required.Mod.Path) + `(?:/[^"]*)?)"`)
		for _, text := range part {
			for _, match := range imported.FindAllSubmatch(text, -1) {
				missing[string(match[1])+"@"+required.Mod.Version] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(missing))
}
