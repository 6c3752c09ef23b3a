package grammar

import "github.com/antlr4-go/antlr/v4"

// children returns the children of a context that were parsed by one rule.
func children[Rule antlr.Tree](context antlr.Tree) []Rule {
	var found []Rule
	for _, c := range context.GetChildren() {
		if rule, ok := c.(Rule); ok {
			found = append(found, rule)
		}
	}
	return found
}

// child returns the i-th of those children, or nil.
func child[Rule antlr.Tree](context antlr.Tree, i int) (none Rule) {
	for _, c := range context.GetChildren() {
		if rule, ok := c.(Rule); ok {
			if i == 0 {
				return rule
			}
			i--
		}
	}
	return none
}

// predict chooses an alternative, and tells the error handler at once if none fits.
func (p *SQLParser) predict(decision int) int {
	alternative := p.GetInterpreter().AdaptivePredict(p.BaseParser, p.GetTokenStream(), decision, p.GetParserRuleContext())
	if p.HasError() {
		p.GetErrorHandler().ReportError(p, p.GetError())
	}
	return alternative
}
