package codegen

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"
)

// proof collects what must hold of a batch for a loop to need no NULL or overflow checks.
type proof struct {
	conditions []code
	// bounds gives, by its key, the place of each magnitude's condition and the limit there.
	bounds map[string]bound
}

type bound struct {
	at      int
	highest int64
}

func newProof() *proof { return &proof{bounds: map[string]bound{}} }

func (p *proof) add(cond code) {
	if !slices.ContainsFunc(p.conditions, cond.is) {
		p.conditions = append(p.conditions, cond)
	}
}

// require has a magnitude stay below highest. It is computed in floating point, so the limit is a round number safely lower.
func (p *proof) require(magnitude code, highest int64) {
	unit := math.Pow10(int(math.Log10(float64(highest) * 0.99)))
	cond := infix("<", magnitude, floatCode(math.Floor(float64(highest)*0.99/unit)*unit)).opaque()
	if old, known := p.bounds[magnitude.key]; !known {
		p.bounds[magnitude.key], p.conditions = bound{len(p.conditions), highest}, append(p.conditions, cond)
	} else if highest < old.highest {
		p.bounds[magnitude.key], p.conditions[old.at] = bound{old.at, highest}, cond
	}
}

// condition spells the proof, a line for each part.
func (p *proof) condition() jen.Code {
	all := p.conditions[0].jen()
	for _, cond := range p.conditions[1:] {
		all.Op("&&").Line().Add(cond.jen())
	}
	return all
}
