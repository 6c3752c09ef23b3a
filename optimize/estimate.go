package optimize

import "github.com/sqlc-gen/sqlc-gen/logical"

// Estimator guesses the sizes of one plan's nodes.
type Estimator struct{}

// NewEstimator returns an estimator for the nodes of root.
func NewEstimator(root logical.Node) *Estimator { return &Estimator{} }

// Rows estimates how many rows n gives.
func (e *Estimator) Rows(n logical.Node) float64 { return 0 }
