// Package bench holds the Go benchmarks of single operators. Its module keeps DuckDB, and so cgo, out of the product's.
package bench
