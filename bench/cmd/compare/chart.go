package main

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
)

// draw charts how many times as fast as DuckDB each query is.
func draw(w *workload, ratios []float64, path string) error {
	const barWidth = 22
	bars, err := plotter.NewBarChart(plotter.Values(ratios), barWidth)
	if err != nil {
		return err
	}
	bars.Color, bars.LineStyle.Width = color.RGBA{R: 0x00, G: 0x7d, B: 0x9c, A: 0xff}, 0
	level := plotter.NewFunction(func(float64) float64 { return 1 })
	level.Dashes = []vg.Length{4, 3}

	plot.DefaultFont.Variant = "Sans"
	p := plot.New()
	p.Title.Text = fmt.Sprintf("%s; geometric mean %s", w.title(), report.Times(report.GeometricMean(ratios)))
	p.Y.Label.Text = "Speed, with DuckDB as 1"
	p.Add(bars, level)
	var names []string
	for _, q := range w.queries {
		names = append(names, q.name)
	}
	p.NominalX(names...)
	return p.Save(max(600, vg.Length(len(ratios))*1.4*barWidth), 260, path)
}
