package typed

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// names holds the identifiers that are taken in one scope.
type names map[string]bool

func isReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || name == "init" || name == "main" || name == "_"
}

// fresh takes name, with a number if it is taken or means something in Go.
func (n names) fresh(name string) string {
	return n.freshUnless(name, func(string) bool { return false })
}

func (n names) freshUnless(name string, refused func(string) bool) string {
	candidate := name
	for i := 2; n[candidate] || isReserved(candidate) || refused(candidate); i++ {
		candidate = name + strconv.Itoa(i)
	}
	n[candidate] = true
	return candidate
}

// freshPlan takes a name for a plan, whose loops and constants have names that start with it.
func (n names) freshPlan(stem string) string {
	if stem[0] > 'z' {
		stem = "q" + stem // package codegen takes the first byte for a letter
	}
	for i, name := 2, stem+"Plan"; ; i++ {
		clashes := false
		for taken := range n {
			clashes = clashes || strings.HasPrefix(taken, name) || strings.HasSuffix(taken, "Plan") && strings.HasPrefix(name, taken)
		}
		if !clashes {
			n[name] = true
			return name
		}
		name = "q" + strconv.Itoa(i) + stem + "Plan"
	}
}

// commonImports are left to the packages, so that few files need to rename one.
var commonImports = names{"context": true, "govalues": true, "iter": true, "runtime": true, "sql": true, "time": true, "vec": true}

// scope names the variables of one generated function, so that they hide nothing that it uses.
type scope struct {
	*file
	locals names
	own    map[string]string
}

func (f *file) newScope() *scope { return &scope{f, names{}, map[string]string{}} }

// fresh returns a new variable.
func (s *scope) fresh(name string) string {
	name = s.locals.freshUnless(name, func(name string) bool { return commonImports[name] || s.isVisible(name) })
	s.allLocals[name] = true
	return name
}

// id returns the variable that the generator knows by this name.
func (s *scope) id(name string) *jen.Statement {
	if s.own[name] == "" {
		s.own[name] = s.fresh(name)
	}
	return jen.Id(s.own[name])
}

// isVisible reports whether generated functions may refer to a package-level name.
// The user's other names can be hidden, and so do not change the output.
func (g *generator) isVisible(name string) bool {
	if declared, ok := g.pkg.Names[name]; ok {
		return declared.IsType || g.funcNames[name]
	}
	return g.names[name]
}
