// Package report prints figures as Markdown tables.
package report

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Header starts a table whose first column is a label, and whose others are figures.
func Header(titles ...string) {
	fmt.Println()
	Row(titles...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(titles)-1))
}

// Row prints a row.
func Row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// Millis spells a time in milliseconds.
func Millis(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1e3) }

// Megabytes spells a size in millions of bytes.
func Megabytes(bytes int64) string { return fmt.Sprintf("%.0f", float64(bytes)/1e6) }

// Times spells a ratio.
func Times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

// GeometricMean averages ratios.
func GeometricMean(ratios []float64) float64 {
	logs := 0.0
	for _, r := range ratios {
		logs += math.Log(r)
	}
	return math.Exp(logs / float64(len(ratios)))
}
