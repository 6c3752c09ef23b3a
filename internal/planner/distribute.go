package planner

import (
	"github.com/sqlc-gen/sqlc-gen/distribute"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// distribute has the main query run on the cluster, if there is one and it can reach the query's tables.
func (c *compilation) distribute(options distribute.Options) error {
	if c.config.Cluster == nil {
		return nil
	}
	var tables []*program.Table
	for _, number := range c.Main.Script.Tables {
		tables = append(tables, c.reads[number])
	}
	plan, err := c.config.Cluster.Plan(c.Main.Plan.Physical, tables, options)
	if plan != nil {
		c.Main.Stages, c.Main.Script.Plan = plan.Plan, plan
	}
	return err
}

// DescribePlan prints the physical plan, or that of each stage on a cluster.
func (q *Query) DescribePlan() string {
	if q.Stages != nil {
		return q.Stages.String()
	}
	return q.Plan.Physical.String()
}
