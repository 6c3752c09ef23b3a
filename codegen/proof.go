package codegen

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"
)

// proof collects what must hold of a batch for a loop to need no NULL or overflow checks.
type proof struct {
	conditions []code
	limits     []limit
}

// limit is a magnitude and what it must stay below.
type limit struct {
	magnitude code
	highest   int64
}

func (p *proof) isEmpty() bool { return len(p.conditions)+len(p.limits) == 0 }

func (p *proof) add(cond code) {
	if !slices.ContainsFunc(p.conditions, cond.is) {
		p.conditions = append(p.conditions, cond)
	}
}

// require has a magnitude stay below highest.
func (p *proof) require(magnitude code, highest int64) {
	if i := slices.IndexFunc(p.limits, func(l limit) bool { return l.magnitude.is(magnitude) }); i >= 0 {
		p.limits[i].highest = min(p.limits[i].highest, highest)
	} else {
		p.limits = append(p.limits, limit{magnitude, highest})
	}
}

// condition compares with a round number that is safely lower, since magnitudes are computed in floating point.
func (l limit) condition() code {
	safe := float64(l.highest) * 0.99
	unit := math.Pow10(int(math.Log10(safe)))
	return infix("<", l.magnitude, floatCode(math.Floor(safe/unit)*unit))
}

// condition spells the proof, a line for each part.
func (p *proof) condition() jen.Code {
	parts := slices.Clone(p.conditions)
	for _, l := range p.limits {
		parts = append(parts, l.condition())
	}
	all := parts[0].jen()
	for _, cond := range parts[1:] {
		all.Op("&&").Line().Add(cond.jen())
	}
	return all
}
